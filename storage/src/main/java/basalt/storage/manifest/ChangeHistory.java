package basalt.storage.manifest;

import basalt.api.Bytes;
import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.api.schema.PeerLinks;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.manifest.PeerProgress.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a region knows of its change stream, beside the changes of rows.
 *
 * @param familyId of the hidden family that has those, or 0 if there is no stream
 * @param sinceMillis no change from this time on is missing
 * @param truncations oldest first
 * @param peers by link and then by key
 */
public record ChangeHistory(
    long familyId, long sinceMillis, List<Truncation> truncations, List<PeerProgress> peers) {
  public static final ChangeHistory NONE = new ChangeHistory(0, 0, List.of(), List.of());

  /** It comes after all earlier changes of its rows, and before any of the same millisecond. */
  public record Truncation(KeyRange range, long millis) {}

  public ChangeHistory {
    truncations =
        truncations.stream()
            .filter(one -> one.millis >= sinceMillis && !one.range.isEmpty())
            .sorted(Comparator.comparingLong(Truncation::millis))
            .toList();
    peers = PeerProgress.tidied(peers);
  }

  /** Returns it if it is of that stream, or else one that begins after the region's last write. */
  public ChangeHistory orStart(long wantedFamilyId, long lastStamp) {
    if (wantedFamilyId == familyId) {
      return this;
    }
    return wantedFamilyId == 0
        ? NONE
        : new ChangeHistory(
            wantedFamilyId, lastStamp == 0 ? 0 : lastStamp + 1, List.of(), List.of());
  }

  /** Returns it after a family has lost cells, in case those are changes up to this place. */
  public ChangeHistory afterDropping(long ofFamilyId, ChangeCursor last) {
    if (familyId == 0 || ofFamilyId != familyId) {
      return this;
    }
    return new ChangeHistory(
        familyId,
        Math.max(sinceMillis, last.millis() + 1),
        truncations,
        peers.stream().map(one -> last.isBefore(one.next()) ? one : one.in(Stage.LOST)).toList());
  }

  /** Returns it with just these links. One that is new to some of the rows starts at the place. */
  public ChangeHistory linkedTo(List<PeerLinks.Link> links, KeyRange rows, ChangeCursor start) {
    List<PeerProgress> all = new ArrayList<>();
    for (PeerLinks.Link link : links) {
      PeerProgress fresh =
          new PeerProgress(link.id(), rows, start, link.copies() ? Stage.COPYING : Stage.FOLLOWING);
      Bytes from = rows.start();
      boolean isAtEnd = false;
      for (PeerProgress known : progressOf(link.id())) {
        if (!from.equals(known.rows().start())) {
          all.add(fresh.of(new KeyRange(from, known.rows().start())));
        }
        all.add(known);
        from = known.rows().end();
        isAtEnd = from.isEmpty();
      }
      if (!isAtEnd) {
        all.add(fresh.of(new KeyRange(from, rows.end())));
      }
    }
    return with(all);
  }

  public List<PeerProgress> progressOf(long link) {
    return peers.stream().filter(one -> one.link() == link).toList();
  }

  public ChangeHistory with(List<PeerProgress> others) {
    return new ChangeHistory(familyId, sinceMillis, truncations, others);
  }

  public ChangeHistory with(Truncation another) {
    return and(new ChangeHistory(familyId, 0, List.of(another), List.of()));
  }

  /** Joins it with that of the same stream for other rows. */
  public ChangeHistory and(ChangeHistory other) {
    return new ChangeHistory(
        familyId,
        Math.max(sinceMillis, other.sinceMillis),
        Stream.concat(truncations.stream(), other.truncations.stream()).toList(),
        Stream.concat(peers.stream(), other.peers.stream()).toList());
  }

  public ChangeHistory within(KeyRange range) {
    return new ChangeHistory(
        familyId,
        sinceMillis,
        truncations.stream()
            .map(one -> new Truncation(one.range.intersect(range), one.millis))
            .toList(),
        peers.stream().map(one -> one.of(one.rows().intersect(range))).toList());
  }

  /** Writes nothing if there is no stream. */
  void write(Encoder out) {
    if (familyId != 0) {
      out.putVarint(-familyId);
      out.putVarint(sinceMillis);
      out.putList(
          truncations,
          one -> {
            out.putBytes(one.range.start());
            out.putBytes(one.range.end());
            out.putVarint(one.millis);
          });
      if (!peers.isEmpty()) {
        out.putList(peers, one -> one.write(out));
      }
    }
  }

  static ChangeHistory read(Decoder in) {
    return in.hasMore()
        ? new ChangeHistory(
            -in.getVarint(),
            in.getVarint(),
            in.getList(
                () -> new Truncation(new KeyRange(in.getBytes(), in.getBytes()), in.getVarint())),
            in.hasMore() ? in.getList(() -> PeerProgress.read(in)) : List.of())
        : NONE;
  }
}
