package basalt.server.security;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.access.Action;
import basalt.api.access.Scope;
import basalt.api.extension.CellReader;
import basalt.api.extension.KeptRows;
import basalt.api.extension.RegionAccess;
import basalt.api.extension.SqlFunction;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an endpoint may do for the user who called it. */
record GuardedRegion(RegionAccess region, ColumnRules rules, Supplier<Database> own)
    implements RegionAccess {
  @Override
  public TableSchema schema() {
    return region.schema();
  }

  @Override
  public KeyRange range() {
    return region.range();
  }

  @Override
  public CellReader read(Scan scan) {
    return region.read(scan.select(rules.readable(scan.selection())));
  }

  @Override
  public CellReader read(Scan scan, List<IndexSchema.Column> used) {
    require(used);
    return region.read(scan);
  }

  @Override
  public @Nullable KeptRows kept(Scan scan, List<IndexSchema.Column> used) {
    require(used);
    return region.kept(scan, used);
  }

  @Override
  public long cellCount() {
    return rules.readsAll() ? region.cellCount() : 0;
  }

  private void require(List<IndexSchema.Column> used) {
    requireKeys();
    used.forEach(column -> rules.require(Action.READ, "read", column.family(), column.qualifier()));
  }

  @Override
  public List<Bytes> cutPoints(int parts) {
    return rules.readsAll() || rules.isSql() ? keys(parts) : List.of();
  }

  private List<Bytes> keys(int parts) {
    requireKeys();
    return region.cutPoints(parts);
  }

  private void requireKeys() {
    if (rules.isSql()) {
      rules.requireSome(Action.READ, "read");
    } else {
      rules.rights().require("read all keys", Scope.of(schema().name()), Action.READ);
    }
  }

  @Override
  public Database database() {
    return own.get();
  }

  @Override
  public Bytes withFunctions(Function<SqlFunction.Loader, Bytes> work) {
    return region.withFunctions(work);
  }
}
