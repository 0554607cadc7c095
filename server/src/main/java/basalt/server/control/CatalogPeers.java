package basalt.server.control;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.replication.Peer;
import basalt.api.replication.Replication;
import basalt.api.schema.TableSchema;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.PeerChanges;
import basalt.server.replication.PeerTables;
import java.util.List;
import java.util.function.Function;

/** The catalog's peers, for a caller who may do everything. */
record CatalogPeers(Master master, PeerTables tables) implements Replication {
  @Override
  public List<Peer> peers() {
    return List.copyOf(master.catalog().peers().values());
  }

  @Override
  public void add(Peer peer) {
    change(catalog -> PeerChanges.add(catalog, peer));
  }

  @Override
  public void update(Peer peer) {
    change(catalog -> PeerChanges.update(catalog, peer));
  }

  @Override
  public void setEnabled(String id, boolean isEnabled) {
    change(catalog -> PeerChanges.setEnabled(catalog, id, isEnabled));
  }

  @Override
  public void remove(String id) {
    change(catalog -> PeerChanges.remove(catalog, id));
  }

  @Override
  public void createOnPeers(TableName table) {
    TableSchema schema = master.catalog().userTable(table).status().schema();
    List<Bytes> splitKeys = master.splitKeys(table);
    peers().forEach(peer -> tables.ensure(peer, schema, splitKeys));
  }

  private void change(Function<Catalog, CatalogChange> transition) {
    master.apply(transition);
    master.awaitNodes();
  }
}
