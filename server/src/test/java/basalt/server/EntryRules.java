package basalt.server;

import static basalt.server.SampleRequests.OPEN_COLUMN;
import static basalt.server.SampleRequests.TABLE;

import basalt.api.access.Scope;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Who may use each way in. {@link EntryPointTest} fails for one that is not listed here. */
final class EntryRules {

  enum Role {
    NOBODY("", Scope.GLOBAL),
    STRANGER("RWXCA", Scope.ofNamespace("default")),
    COLUMN_READER("R", OPEN_COLUMN),
    COLUMN_WRITER("W", OPEN_COLUMN),
    READER("R", Scope.of(TABLE)),
    WRITER("W", Scope.of(TABLE)),
    EXECUTOR("X", Scope.of(TABLE)),
    CREATOR("C", Scope.ofNamespace("shop")),
    /** Also owns the snapshot. */
    TABLE_ADMIN("A", Scope.of(TABLE)),
    GLOBAL_ADMIN("A", Scope.GLOBAL),
    /** Named in the settings. */
    ROOT("", Scope.GLOBAL);

    final String letters;
    final Scope scope;

    Role(String letters, Scope scope) {
      this.letters = letters;
      this.scope = scope;
    }

    String user() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Set<Role> ANYONE = EnumSet.allOf(Role.class);
  private static final Set<Role> ANY_RIGHT = EnumSet.range(Role.COLUMN_READER, Role.ROOT);
  private static final Set<Role> DEFINERS = EnumSet.range(Role.CREATOR, Role.ROOT);
  private static final Set<Role> TABLE_ADMINS = EnumSet.range(Role.TABLE_ADMIN, Role.ROOT);
  private static final Set<Role> GLOBAL_ADMINS = EnumSet.range(Role.GLOBAL_ADMIN, Role.ROOT);
  private static final Set<Role> CREATORS = Set.of(Role.CREATOR, Role.GLOBAL_ADMIN, Role.ROOT);
  private static final Set<Role> SOME_READ = Set.of(Role.COLUMN_READER, Role.READER, Role.ROOT);
  private static final Set<Role> READERS = Set.of(Role.READER, Role.ROOT);
  private static final Set<Role> KEY_SEERS =
      Set.of(Role.READER, Role.TABLE_ADMIN, Role.GLOBAL_ADMIN, Role.ROOT);
  private static final Set<Role> WRITERS = Set.of(Role.WRITER, Role.ROOT);
  private static final Set<Role> EXECUTORS = Set.of(Role.EXECUTOR, Role.ROOT);

  /** The methods of Admin, AccessControl and Replication. */
  static final Map<String, Set<Role>> ADMIN =
      rules(
          rule(
              ANYONE,
              "access replication namespaces tables decommissioned snapshots isOn metrics status"
                  + " traffic user quotas cancelQuery"),
          rule(KEY_SEERS, "cutPoints"),
          rule(
              ANY_RIGHT,
              "namespace ensureNamespace findTable table indexes awaitIndex regions splitKeys"
                  + " findRegion regionMetrics"),
          rule(CREATORS, "createTable"),
          rule(
              DEFINERS,
              "modifyTable alterTable addFamily modifyFamily deleteFamily enableTable disableTable"
                  + " truncateTable deleteTable createIndex dropIndex flush compact"),
          rule(
              TABLE_ADMINS,
              "split merge truncateRegion setAssigned move snapshot takeSnapshot restoreSnapshot"
                  + " deleteSnapshot change grants holds"),
          rule(
              GLOBAL_ADMINS,
              "createNamespace modifyNamespace deleteNamespace balance decommission recommission"
                  + " cloneSnapshot sweep setSwitch accounts peers peer add update setEnabled"
                  + " remove createOnPeers"));

  /**
   * The methods of Table. Reads ask for whole rows, and writes are to a column that is not open.
   */
  static final Map<String, Set<Role>> DATA =
      rules(
          rule(ANYONE, "name withTimeout changes"),
          rule(ANY_RIGHT, "shards"),
          rule(SOME_READ, "get getAsync getAll getEach scan scanInParts"),
          rule(READERS, "scan(IndexScan) scanEach changePosition"),
          rule(WRITERS, "write writeAsync writeAll buffer"),
          rule(EXECUTORS, "invoke invokeAll"));

  /** The endpoints that every table has. Any other takes EXEC. */
  static final Map<String, Set<Role>> ENDPOINTS =
      rules(
          rule(SOME_READ, "AggregateService BasaltSql"),
          rule(READERS, "BasaltIndex.Read BasaltChanges.Locate"),
          rule(
              WRITERS,
              "MultiRowMutationService BasaltBulkLoad.Abort BasaltBulkLoad.Open"
                  + " BasaltBulkLoad.Read"),
          rule(EXECUTORS, "SomeOtherService"),
          rule(GLOBAL_ADMINS, "BasaltBackup BasaltSalvage"),
          rule(Set.of(), "BasaltIndex.Apply BasaltStagedFiles BasaltTransactions.Prepare"));

  /** The methods of all services of the RPC port. */
  static final Map<String, Set<Role>> RPC =
      rules(
          rule(
              ANYONE,
              """
              GetClusterId GetActiveMaster GetMasters GetMetaRegionLocations GetBootstrapNodes
              IsMasterRunning IsMasterInMaintenanceMode getSecurityCapabilities GetClusterStatus
              ClearDeadServers FlushMasterStore GetLogEntries ClearSlowLogsResponses
              getProcedureResult AbortProcedure GetProcedures GetLocks IsProcedureDone RunCatalogScan
              ListNamespaces ListNamespaceDescriptors GetTableNames GetCompletedSnapshots
              ListTableDescriptorsByState ListTableNamesByState ListDecommissionedRegionServers
              IsBalancerEnabled IsSplitOrMergeEnabled IsNormalizerEnabled IsCatalogJanitorEnabled
              IsCleanerChoreEnabled IsSnapshotCleanupEnabled GetOnlineRegion GetRegionLoad GetServerInfo
              GetNumLiveRS IsRestoreSnapshotDone ListProcedures
              PrepareBulkLoad CleanupBulkLoad BasaltTraffic BasaltStatus BasaltUser BasaltQuotas
              BasaltCancelQuery\
              """),
          rule(KEY_SEERS, "BasaltCutPoints"),
          rule(
              ANY_RIGHT,
              """
              GetNamespaceDescriptor ListTableDescriptorsByNamespace ListTableNamesByNamespace
              GetTableDescriptors GetTableState GetSchemaAlterStatus GetRegionInfo
              getLastMajorCompactionTimestamp getLastMajorCompactionTimestampForRegion\
              """),
          rule(SOME_READ, "Get Scan"),
          rule(WRITERS, "Mutate Multi ReplicateWALEntry"),
          rule(EXECUTORS, "ExecService"),
          rule(Set.of(Role.ROOT), "BulkLoadHFile"),
          rule(CREATORS, "CreateTable"),
          rule(
              DEFINERS,
              """
              ModifyTable AddColumn ModifyColumn DeleteColumn EnableTable DisableTable truncateTable
              DeleteTable ModifyTableStoreFileTracker ModifyColumnStoreFileTracker FlushTable FlushRegion
              CompactRegion ExecProcedure ExecProcedureWithRet BasaltCreateIndex BasaltDropIndex\
              """),
          rule(
              TABLE_ADMINS,
              """
              SplitRegion MergeTableRegions TruncateRegion AssignRegion UnassignRegion OfflineRegion
              MoveRegion Snapshot IsSnapshotDone RestoreSnapshot DeleteSnapshot Grant Revoke
              DispatchMergingRegions
              GetUserPermissions HasUserPermissions BasaltChangePolicy BasaltGrants BasaltHolds\
              """),
          rule(
              GLOBAL_ADMINS,
              """
              CreateNamespace ModifyNamespace DeleteNamespace Balance DecommissionRegionServers
              RecommissionRegionServer SetBalancerRunning SetSplitOrMergeEnabled SetNormalizerRunning
              EnableCatalogJanitor SetCleanerChoreRunning SwitchSnapshotCleanup RunCleanerChore
              CompactionSwitch RollWALWriter SetQuota BasaltAccounts AddReplicationPeer
              RemoveReplicationPeer EnableReplicationPeer DisableReplicationPeer ListReplicationPeers
              GetReplicationPeerConfig UpdateReplicationPeerConfig IsReplicationPeerEnabled
                  BasaltCreateOnPeers\
              """));

  private EntryRules() {}

  private static Map<String, Set<Role>> rule(Set<Role> roles, String names) {
    return Stream.of(names.split("\\s+")).collect(Collectors.toMap(name -> name, name -> roles));
  }

  @SafeVarargs
  private static Map<String, Set<Role>> rules(Map<String, Set<Role>>... parts) {
    Map<String, Set<Role>> all = new TreeMap<>();
    for (Map<String, Set<Role>> part : parts) {
      all.putAll(part);
    }
    return all;
  }
}
