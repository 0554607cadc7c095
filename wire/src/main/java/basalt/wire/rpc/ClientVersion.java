package basalt.wire.rpc;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RPCProtos;

/** A client's release of HBase, and what that cannot take. One that names none has 0.0. */
public record ClientVersion(int major, int minor) {
  static final ClientVersion UNNAMED = new ClientVersion(0, 0);

  /** The message has fields for these numbers only since 1.3. */
  private static final Pattern NUMBERS = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})");

  static ClientVersion of(RPCProtos.ConnectionHeader header) {
    Matcher numbers = NUMBERS.matcher(header.getVersionInfo().getVersion());
    return numbers.lookingAt()
        ? new ClientVersion(Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2)))
        : UNNAMED;
  }

  /** Whether it leaves a scanner alone once it is told that the region has no more rows. */
  public boolean knowsWhenScansEnd() {
    return major > 1 || (major == 1 && minor >= 4);
  }

  /** Whether it has the counts of regions where later releases have the names of the servers. */
  public boolean lacksServerNames() {
    return major == 2 && minor == 1;
  }

  boolean readsGetsFromBlocks() {
    return major > 1 || (major == 1 && minor >= 3);
  }

  boolean knowsAllErrors() {
    return major != 1;
  }
}
