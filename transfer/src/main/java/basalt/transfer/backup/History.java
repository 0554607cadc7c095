package basalt.transfer.backup;

import basalt.api.TableName;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which moments a folder can restore, and from which files. A file counts once a history names it,
 * so writing the next one commits all that a backup has added.
 *
 * <p>The table of a moment is a base of one of its {@link Chain chains}, with the changes up to
 * that moment written over it, under the definitions that were last seen by then.
 *
 * @param id is in the names of its snapshots
 * @param subject what the folder holds, in words
 * @param keepMillis how far back it reaches, or 0 for no limit
 * @param seenMillis when the definitions were last read
 * @param versions oldest first
 * @param chains oldest first, each with a base
 */
record History(
    long id,
    String cluster,
    String subject,
    long keepMillis,
    long seenMillis,
    List<Version> versions,
    List<Chain> chains) {
  /**
   * A file of definitions, which is named by the time at which they were first seen.
   *
   * @param formerSeenMillis when those before it were last seen
   */
  record Version(long formerSeenMillis, long fromMillis) {}

  String snapshotPrefix() {
    return "backup-" + Long.toHexString(id) + "-";
  }

  Set<String> snapshots() {
    return chains.stream()
        .flatMap(chain -> chain.bases().stream())
        .map(Chain.Base::snapshot)
        .collect(Collectors.toSet());
  }

  History with(List<Chain> others) {
    return new History(id, cluster, subject, keepMillis, seenMillis, versions, others);
  }

  History keeping(long millis) {
    return new History(id, cluster, subject, millis, seenMillis, versions, chains);
  }

  /** Notes that the definitions were read, and whether they were new. */
  History seenAt(long millis, boolean isChanged) {
    List<Version> all =
        isChanged
            ? Stream.concat(versions.stream(), Stream.of(new Version(seenMillis, millis))).toList()
            : versions;
    return new History(id, cluster, subject, keepMillis, millis, all, chains);
  }

  /** Returns the index of the version that holds at a moment, or -1. */
  int versionAt(long millis) {
    return (int) versions.stream().filter(version -> version.fromMillis <= millis).count() - 1;
  }

  Coverage coverageOfVersion(int index) {
    return Coverage.of(
        versions.get(index).fromMillis,
        index + 1 < versions.size() ? versions.get(index + 1).fromMillis - 1 : seenMillis);
  }

  SortedMap<TableName, Coverage> coverageOfTables() {
    SortedMap<TableName, Coverage> tables = new TreeMap<>();
    Coverage defined =
        Coverage.of(versions.isEmpty() ? Long.MAX_VALUE : versions.get(0).fromMillis, seenMillis);
    chains.stream()
        .collect(
            Collectors.groupingBy(
                Chain::table, Collectors.mapping(Chain::span, Collectors.toList())))
        .forEach((table, spans) -> tables.put(table, new Coverage(spans).intersect(defined)));
    return tables;
  }

  /** Leaves out what only moments past {@link #keepMillis} need. A chain that is in use stays. */
  History withoutExpired(Predicate<Chain> isInUse) {
    long oldest = keepMillis == 0 ? 0 : seenMillis - keepMillis;
    return new History(
        id,
        cluster,
        subject,
        keepMillis,
        seenMillis,
        versions.subList(Math.max(0, versionAt(oldest)), versions.size()),
        chains.stream()
            .filter(chain -> chain.untilMillis() >= oldest || isInUse.test(chain))
            .map(chain -> chain.since(oldest))
            .toList());
  }

  void write(Encoder out) {
    out.putLong(id);
    out.putText(cluster);
    out.putText(subject);
    out.putVarint(keepMillis);
    out.putVarint(seenMillis);
    out.putList(
        versions,
        version -> {
          out.putVarint(version.formerSeenMillis);
          out.putVarint(version.fromMillis);
        });
    out.putList(chains, chain -> chain.write(out));
  }

  static History read(Decoder in) {
    return new History(
        in.getLong(),
        in.getText(),
        in.getText(),
        in.getVarint(),
        in.getVarint(),
        in.getList(() -> new Version(in.getVarint(), in.getVarint())),
        in.getList(() -> Chain.read(in)));
  }
}
