package basalt.cluster;

import basalt.server.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;

/**
 * How a node logs in to its ensemble.
 *
 * @param acl that of the znodes that it makes. After a login, others can only read them.
 */
record ZooKeeperLogin(ZKClientConfig config, List<ACL> acl) {
  private static final String SECTION = "BasaltZooKeeper";

  static ZooKeeperLogin of(Settings settings) {
    ZKClientConfig config = new ZKClientConfig();
    switch (settings.get(Settings.ZOOKEEPER_LOGIN)) {
      case "kerberos" -> {
        addSection(settings);
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, SECTION);
      }
      case "certificate" ->
          Map.of(
                  ZKClientConfig.SECURE_CLIENT,
                  "true",
                  ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET,
                  "org.apache.zookeeper.ClientCnxnSocketNetty",
                  "zookeeper.ssl.keyStore.location",
                  settings.get(Settings.TLS_KEY),
                  "zookeeper.ssl.keyStore.type",
                  "PEM",
                  "zookeeper.ssl.trustStore.location",
                  settings.get(Settings.TLS_TRUST),
                  "zookeeper.ssl.trustStore.type",
                  "PEM")
              .forEach(config::setProperty);
      default -> {
        return new ZooKeeperLogin(config, ZooDefs.Ids.OPEN_ACL_UNSAFE);
      }
    }
    // Not an immutable list, which would throw when ZooKeeper asks whether it holds null.
    List<ACL> acl = new ArrayList<>(ZooDefs.Ids.CREATOR_ALL_ACL);
    acl.addAll(ZooDefs.Ids.READ_ACL_UNSAFE);
    return new ZooKeeperLogin(config, acl);
  }

  boolean guardsZnodes() {
    return !acl.equals(ZooDefs.Ids.OPEN_ACL_UNSAFE);
  }

  /** ZooKeeper's client finds its keytab only in the JVM's one JAAS configuration. */
  private static void addSection(Settings settings) {
    Configuration others = Configuration.getConfiguration();
    AppConfigurationEntry entry =
        new AppConfigurationEntry(
            "com.sun.security.auth.module.Krb5LoginModule",
            AppConfigurationEntry.LoginModuleControlFlag.REQUIRED,
            Map.of(
                "principal",
                settings.kerberosPrincipal().orElseThrow(),
                "keyTab",
                settings.get(Settings.KERBEROS_KEYTAB),
                "useKeyTab",
                "true",
                "storeKey",
                "true",
                "doNotPrompt",
                "true"));
    Configuration.setConfiguration(
        new Configuration() {
          @Override
          public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return name.equals(SECTION)
                ? new AppConfigurationEntry[] {entry}
                : others.getAppConfigurationEntry(name);
          }
        });
  }
}
