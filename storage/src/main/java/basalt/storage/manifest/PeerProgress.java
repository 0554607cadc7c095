package basalt.storage.manifest;

import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How far a peer has got with some of a region's rows.
 *
 * @param link the id of the table's link to the peer
 * @param next the first place in their changes that it may lack
 */
public record PeerProgress(long link, KeyRange rows, ChangeCursor next, Stage stage) {
  /** What the peer needs of those rows. The order is that of the file format. */
  public enum Stage {
    /** The rows as they are, and then their changes. */
    COPYING,
    FOLLOWING,
    /** Changes that are gone. */
    LOST
  }

  public PeerProgress of(KeyRange otherRows) {
    return new PeerProgress(link, otherRows, next, stage);
  }

  public PeerProgress in(Stage other) {
    return new PeerProgress(link, rows, next, other);
  }

  public PeerProgress atLeastAt(ChangeCursor place) {
    return next.isBefore(place) ? new PeerProgress(link, rows, place, stage) : this;
  }

  /** Returns them by link and then by key, with none empty, and like neighbours joined. */
  static List<PeerProgress> tidied(List<PeerProgress> all) {
    List<PeerProgress> joined = new ArrayList<>();
    all.stream()
        .filter(one -> !one.rows.isEmpty())
        .sorted(Comparator.comparingLong(PeerProgress::link).thenComparing(one -> one.rows.start()))
        .forEachOrdered(
            one -> {
              int last = joined.size() - 1;
              KeyRange before = last < 0 ? null : joined.get(last).rows;
              if (before != null
                  && before.end().equals(one.rows.start())
                  && one.of(before).equals(joined.get(last))) {
                joined.set(last, one.of(new KeyRange(before.start(), one.rows.end())));
              } else {
                joined.add(one);
              }
            });
    return List.copyOf(joined);
  }

  @SuppressWarnings("EnumOrdinal") // The order is fixed.
  void write(Encoder out) {
    out.putVarint(link);
    out.putBytes(rows.start());
    out.putBytes(rows.end());
    out.putVarint(next.millis());
    out.putVarint(next.sequence());
    out.putVarint(next.piece());
    out.putByte(stage.ordinal());
  }

  @SuppressWarnings("EnumOrdinal")
  static PeerProgress read(Decoder in) {
    return new PeerProgress(
        in.getVarint(),
        new KeyRange(in.getBytes(), in.getBytes()),
        new ChangeCursor(in.getVarint(), in.getVarint(), in.getVarint()),
        Stage.values()[in.getByte()]);
  }
}
