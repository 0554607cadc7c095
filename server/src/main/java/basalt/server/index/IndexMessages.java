package basalt.server.index;

import basalt.api.Bytes;
import basalt.storage.index.EntryChange;
import basalt.storage.index.Suspects;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;

/** The calls that nodes make to keep global indexes, to and from their bytes. */
public final class IndexMessages {
  public static final String APPLY = "Apply";
  public static final String SETTLE = "Settle";

  /** Changes of one index's entries, and the time at which they were worked out. */
  public record Apply(long index, long issuedMillis, List<EntryChange> changes) {}

  private IndexMessages() {}

  public static Bytes encode(Apply apply) {
    return Encoder.encode(
        out -> {
          out.putVarint(apply.index());
          out.putVarint(apply.issuedMillis());
          out.putList(apply.changes(), change -> change.write(out));
        });
  }

  public static Apply decodeApply(Bytes message) {
    Decoder in = new Decoder(message.array());
    long index = in.getVarint();
    return new Apply(index, in.getVarint(), in.getList(() -> EntryChange.read(index, in)));
  }

  /** Takes suspects that were found in the index, and so have one key each. */
  static Bytes encodeSettle(long index, List<Suspects> suspects) {
    return Encoder.encode(
        out -> {
          out.putVarint(index);
          out.putList(suspects, suspect -> out.putBytes(suspect.keys().get(0)));
        });
  }

  public static List<Suspects> decodeSettle(Bytes message) {
    Decoder in = new Decoder(message.array());
    long index = in.getVarint();
    return in.getList(() -> Suspects.entry(index, in.getBytes()));
  }
}
