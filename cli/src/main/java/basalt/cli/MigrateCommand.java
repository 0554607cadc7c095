package basalt.cli;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.ClusterMetrics;
import basalt.api.replication.ClusterKey;
import basalt.api.replication.Peer;
import basalt.client.HbaseSource;
import basalt.server.replication.ZnodeReader;
import basalt.transfer.Counts;
import basalt.transfer.Migration;
import basalt.transfer.Progress;
import basalt.wire.admin.Znodes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code basalt migrate}. */
@Command(
    name = "migrate",
    description =
        "Moves tables from an HBase that is in use: copies them, follows their changes, verifies,"
            + " and says when clients can switch. Run it again after an interruption.")
final class MigrateCommand extends ProgressCommand {
  @Mixin HbaseOptions hbaseOptions = new HbaseOptions();
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Parameters(paramLabel = "TABLE", description = "By default all of HBase's but its own.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--cluster-key",
      paramLabel = "ZOOKEEPER:PORT:/hbase",
      description =
          "Basalt's ZooKeeper, as HBase's servers reach it. By default port 2181 of Basalt's"
              + " master.")
  @Nullable String clusterKey;

  @Option(
      names = "--peer-setting",
      paramLabel = "KEY=VALUE",
      description =
          "A setting with which HBase's servers connect to Basalt, such as its principal.")
  Map<String, String> peerSettings = new HashMap<>();

  @Option(
      names = "--feed-back",
      description = "Also sends Basalt's writes to HBase, so that clients can switch back.")
  boolean feedsBack;

  @Option(
      names = "--feed-back-login",
      paramLabel = "NAME",
      description = "The same, logging in to HBase with this file of the nodes' peer.login.folder.")
  @Nullable String feedBackLogin;

  @Option(
      names = "--mend",
      description =
          "Makes rows that differ as HBase has them. That undoes writes which only Basalt has.")
  boolean mends;

  @Option(
      names = "--catch-up",
      description = "Only waits until each has what was written to the other, and shows the lag.")
  boolean catchesUp;

  @Option(names = "--finish", description = "Only catches up, and then ends the replication.")
  boolean finishes;

  @Override
  Counts run(Progress progress) {
    boolean wantsWayBack = feedsBack || feedBackLogin != null;
    if ((catchesUp || finishes) && (mends || wantsWayBack || !tables.isEmpty())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--catch-up and --finish are for all tables of the migration, and do not go with --mend"
              + " or --feed-back.");
    }
    if (connection.folder != null) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "HBase needs a server to ship its changes to. Give --connect in place of --data.");
    }
    try (HbaseSource hbase = hbaseOptions.open();
        Database database = connection.open()) {
      Migration migration = new Migration(hbase, database, progress);
      if (finishes) {
        Counts counts = migration.finish();
        print("The migration has ended. Neither sends the other its changes.");
        return counts;
      }
      if (catchesUp) {
        return migration.catchUp();
      }
      migration.begin(
          tables.stream().map(TableName::of).collect(Collectors.toSet()),
          () -> checkedKey(database.admin().metrics()),
          peerSettings);
      Counts counts = migration.copy().addAll(migration.verify(mends));
      if (wantsWayBack) {
        migration.feedBack(
            hbaseOptions.clusterKey(),
            feedBackLogin == null ? Map.of() : Map.of(Peer.LOGIN, feedBackLogin));
      }
      counts.addAll(migration.catchUp());
      print("Clients can switch to Basalt. HBase goes on shipping its changes until --finish.");
      return counts;
    } catch (BasaltException e) {
      throw hbaseOptions.explained(e);
    }
  }

  /** With a wrong key, HBase would ship its data to some other cluster. */
  private String checkedKey(ClusterMetrics basalt) {
    String text =
        clusterKey != null ? clusterKey : basalt.master().host() + ":2181:" + Znodes.PARENT;
    ClusterKey key = ClusterKey.parse(text);
    String problem = "It is not this Basalt's ZooKeeper.";
    try {
      if (key.znode()
          .flatMap(
              parent ->
                  new ZnodeReader(String.join(",", key.addresses())).read(parent + "/hbaseid"))
          .filter(content -> Znodes.isClusterId(content.array(), basalt.clusterId()))
          .isPresent()) {
        return text;
      }
    } catch (BasaltException e) {
      problem = e.getMessage();
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "HBase cannot find Basalt at %s. %s Give that with --cluster-key HOST:PORT:/hbase.",
        text, problem);
  }
}
