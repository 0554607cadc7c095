package basalt.cluster;

import basalt.api.admin.ServerName;
import basalt.wire.admin.Znodes;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A live node, as the name of its znode gives it: {@code HOST,PORT,START_vNUMBER-OLDEST_SEQUENCE}.
 * Every later version must keep that form, so that any two can tell whether they work together.
 */
record Member(String znode, ServerName name, ClusterVersion version, long sequence) {
  static final String PARENT = Znodes.PARENT + "/basalt-nodes";

  private static final Pattern NAME =
      Pattern.compile("(.+),(\\d+),(\\d+)_(?:v(\\d+)-(\\d+)_)?(\\d+)");

  /** Returns the name to which ZooKeeper adds the sequence number. */
  static String prefix(ServerName name, ClusterVersion version) {
    return name + "_v" + version.number() + "-" + version.oldest() + "_";
  }

  /** Returns the members, oldest first. */
  static List<Member> parse(List<String> znodes) {
    return znodes.stream()
        .map(NAME::matcher)
        .filter(Matcher::matches)
        .map(Member::of)
        .sorted(Comparator.comparingLong(Member::sequence))
        .toList();
  }

  private static Member of(Matcher parts) {
    return new Member(
        parts.group(),
        new ServerName(
            parts.group(1), Integer.parseInt(parts.group(2)), Long.parseLong(parts.group(3))),
        parts.group(4) == null
            ? ClusterVersion.FIRST
            : new ClusterVersion(
                Integer.parseInt(parts.group(4)), Integer.parseInt(parts.group(5))),
        Long.parseLong(parts.group(6)));
  }
}
