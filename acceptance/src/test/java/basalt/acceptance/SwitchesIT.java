package basalt.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Database;
import basalt.api.admin.Switch;
import basalt.client.Basalt;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SwitchesIT {
  @AutoClose private static final Node NODE = new Node();

  private interface Getter {
    boolean isOn() throws IOException;
  }

  private interface Setter {
    boolean set(boolean on) throws IOException;
  }

  private record StockSwitch(Switch which, Getter getter, Setter setter) {}

  @Test
  void eachClientSeesWhatTheOtherSet() throws IOException {
    try (Database own = Basalt.connect("localhost:" + NODE.ports().rpc());
        Connection connection = ConnectionFactory.createConnection(NODE.ports().clientSettings());
        Admin admin = connection.getAdmin()) {
      for (StockSwitch stock : switchesOf(admin)) {
        String name = stock.which().name();
        for (boolean on : List.of(true, false)) {
          own.admin().setSwitch(stock.which(), on);
          assertThat(stock.getter().isOn()).as(name).isEqualTo(on);
          assertThat(stock.setter().set(!on)).as(name).isEqualTo(on);
          assertThat(own.admin().isOn(stock.which())).as(name).isEqualTo(!on);
          assertThat(own.admin().setSwitch(stock.which(), on)).as(name).isEqualTo(!on);
        }
      }
    }
  }

  private static List<StockSwitch> switchesOf(Admin admin) {
    return List.of(
        new StockSwitch(
            Switch.BALANCER, admin::isBalancerEnabled, on -> admin.balancerSwitch(on, true)),
        new StockSwitch(Switch.NORMALIZER, admin::isNormalizerEnabled, admin::normalizerSwitch),
        new StockSwitch(
            Switch.CATALOG_JANITOR, admin::isCatalogJanitorEnabled, admin::catalogJanitorSwitch),
        new StockSwitch(Switch.CLEANER, admin::isCleanerChoreEnabled, admin::cleanerChoreSwitch),
        new StockSwitch(
            Switch.SNAPSHOT_CLEANUP,
            admin::isSnapshotCleanupEnabled,
            on -> admin.snapshotCleanupSwitch(on, true)),
        new StockSwitch(Switch.SPLIT, admin::isSplitEnabled, on -> admin.splitSwitch(on, true)),
        new StockSwitch(Switch.MERGE, admin::isMergeEnabled, on -> admin.mergeSwitch(on, true)));
  }
}
