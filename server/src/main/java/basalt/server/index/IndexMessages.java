package basalt.server.index;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import basalt.server.proto.NodeProtos;
import basalt.server.proto.ProtoBytes;
import basalt.storage.index.EntryChange;
import basalt.storage.index.UnsettledKeys;
import java.util.ArrayList;
import java.util.List;

/** The calls that nodes make to keep global indexes, to and from their bytes. */
public final class IndexMessages {
  public static final String APPLY = "Apply";
  public static final String SETTLE = "Settle";

  /** To a unique index. It answers with the keys of the entries that start in the given ways. */
  public static final String RIVALS = "Rivals";

  /** To the indexed table. It answers with those of the given entries that their rows have. */
  public static final String HOLDERS = "Holders";

  /** What those two take and give. */
  public record Keys(long index, long ownAttempt, List<Bytes> keys) {
    public Keys with(List<Bytes> others) {
      return new Keys(index, ownAttempt, others);
    }

    public Bytes encode() {
      UntaggedWriter out = new UntaggedWriter().putLongs(index, ownAttempt);
      return out.putList(keys, out::putBytes).toBytes();
    }

    public static Keys decode(Bytes encoded) {
      return UntaggedReader.read(
          encoded,
          () -> "A check of a unique index is malformed.",
          in -> new Keys(in.getLong(), in.getLong(), in.getList(in::getBytes)));
    }
  }

  /** Changes of one index's entries, and the time at which they were worked out. */
  public record Apply(long index, long issuedMillis, List<EntryChange> changes) {}

  private IndexMessages() {}

  static Bytes encode(Apply apply) {
    NodeProtos.ApplyEntries.Builder message = NodeProtos.ApplyEntries.newBuilder();
    for (EntryChange change : apply.changes()) {
      NodeProtos.ApplyEntries.Change.Builder one = message.addChangesBuilder();
      one.setKey(ProtoBytes.wrap(change.key())).setVersion(change.version());
      if (change.value() != null) {
        one.setValue(ProtoBytes.wrap(change.value()));
      }
      if (change.untilMillis() != Mutation.FOREVER) {
        one.setUntilMillis(change.untilMillis());
      }
    }
    return ProtoBytes.of(
        message.setIndex(apply.index()).setIssuedMillis(apply.issuedMillis()).build());
  }

  public static Apply decodeApply(Bytes message) {
    NodeProtos.ApplyEntries apply = ProtoBytes.parse(NodeProtos.ApplyEntries.parser(), message);
    List<EntryChange> changes = new ArrayList<>();
    for (NodeProtos.ApplyEntries.Change one : apply.getChangesList()) {
      Bytes value = one.hasValue() ? ProtoBytes.of(one.getValue()) : null;
      long untilMillis = one.hasUntilMillis() ? one.getUntilMillis() : Mutation.FOREVER;
      changes.add(
          new EntryChange(
              apply.getIndex(), ProtoBytes.of(one.getKey()), value, untilMillis, one.getVersion()));
    }
    return new Apply(apply.getIndex(), apply.getIssuedMillis(), changes);
  }

  /** Takes suspects that were found in the index, and so have one key each. */
  static Bytes encodeSettle(long index, List<UnsettledKeys> suspects) {
    NodeProtos.SettleEntries.Builder message = NodeProtos.SettleEntries.newBuilder();
    suspects.forEach(suspect -> message.addKeys(ProtoBytes.wrap(suspect.keys().get(0))));
    return ProtoBytes.of(message.setIndex(index).build());
  }

  public static List<UnsettledKeys> decodeSettle(Bytes message) {
    NodeProtos.SettleEntries settle = ProtoBytes.parse(NodeProtos.SettleEntries.parser(), message);
    return settle.getKeysList().stream()
        .map(key -> UnsettledKeys.entry(settle.getIndex(), ProtoBytes.of(key)))
        .toList();
  }
}
