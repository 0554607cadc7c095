package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.master.Catalog;
import basalt.master.IndexChanges;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.server.catalog.LogFolders;
import basalt.server.node.NodeLink;
import basalt.storage.LogLosses;
import basalt.storage.bulk.SalvageSteps;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.SetAside;
import basalt.storage.manifest.Manifests;
import basalt.storage.offline.Loss;
import basalt.storage.offline.RegionSalvage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The master's side of {@link SalvageSteps}. Safe for many threads. */
public final class Salvage {
  private final Leadership leadership;
  private final Disk disk;

  public Salvage(Leadership leadership, Disk disk) {
    this.leadership = leadership;
    this.disk = disk;
  }

  public Bytes call(String method, Bytes request) throws IOException {
    Term term = leadership.term();
    FileKeeper keeper = leadership.upkeep().files();
    Decoder in = new Decoder(request.array());
    return switch (method) {
      case SalvageSteps.FILES -> {
        List<TableName> tables = in.getList(() -> TableName.of(in.getText()));
        Map<String, Long> sizes = keeper.betweenSweeps(() -> filesOf(term.catalog(), tables));
        yield Encoder.encode(
            out ->
                out.putList(
                    sizes.entrySet(),
                    file -> {
                      out.putText(file.getKey());
                      out.putVarint(file.getValue());
                    }));
      }
      case SalvageSteps.CHECK ->
          Bytes.of(
              keeper
                  .check(Backups.requireStoreFile(in.getText()), in.getVarint())
                  .map(BasaltException::getMessage)
                  .orElse(""));
      case SalvageSteps.SURVEY, SalvageSteps.ACCEPT -> {
        Set<String> suspects = Set.copyOf(in.getList(in::getText));
        List<String> report =
            keeper.betweenSweeps(() -> run(term, suspects, method.equals(SalvageSteps.ACCEPT)));
        yield Encoder.encode(out -> out.putList(report, out::putText));
      }
      default ->
          throw ErrorCode.UNSUPPORTED.exception(
              "A salvage has no step '%s'.", Bytes.of(method).brief());
    };
  }

  private Map<String, Long> filesOf(Catalog catalog, List<TableName> tables) throws IOException {
    for (TableName table : tables) {
      if (catalog.liveRegions().stream().noneMatch(region -> region.table().equals(table))) {
        throw table.notFound();
      }
    }
    LossReport owners = new LossReport(catalog);
    RegionSalvage regions = leadership.files().salvage();
    Map<String, Long> sizes = new LinkedHashMap<>();
    for (RegionInfo region : catalog.liveRegions()) {
      if (tables.isEmpty() || tables.contains(owners.userTableOf(region))) {
        sizes.putAll(regions.filesOf(region));
      }
    }
    return sizes;
  }

  private List<String> run(Term term, Set<String> suspects, boolean accepts) throws IOException {
    FileKeeper keeper = leadership.upkeep().files();
    keeper.mend(term);
    mendNodes(term);
    ClusterState state = term.committer().state();
    List<Loss> losses = logLosses(state);
    RegionSalvage regions = leadership.files().salvage();
    for (RegionInfo region : state.catalog().liveRegions()) {
      losses.addAll(regions.lossesOf(region, suspects));
    }
    LossReport report = new LossReport(state.catalog());
    if (accepts && !losses.isEmpty()) {
      accept(term, losses, report);
    }
    keeper.sweep(term, term.catalog().isOn(Switch.CLEANER));
    return report.paragraphs(losses);
  }

  /** Returns once every node has mended its manifests, and tried again to open its regions. */
  private void mendNodes(Term term) {
    term.liveNodes().stream()
        .map(node -> leadership.links().tell(node, NodeLink::mend))
        .toList()
        .forEach(BasaltException::await);
    // The first answer may be to orders that were carried out before.
    for (int round = 0; round < 2; round++) {
      term.committer().reconcile().forEach(BasaltException::await);
    }
  }

  /** Reads the logs as each region's owner does: its first, then its second, and so on. */
  private List<Loss> logLosses(ClusterState state) throws IOException {
    List<Placement> heirs = state.placements().all().filter(one -> !one.logs().isEmpty()).toList();
    Manifests manifests = new Manifests(disk);
    Map<RegionInfo, Long> sequences = new HashMap<>();
    for (Placement heir : heirs) {
      try {
        sequences.put(heir.region(), manifests.flushedSequenceOf(heir.region()));
      } catch (BasaltException e) {
        Format.requireDamage(e);
      }
    }
    List<Loss> losses = new ArrayList<>();
    int rounds = heirs.stream().mapToInt(heir -> heir.logs().size()).max().orElse(0);
    for (int round = 0; round < rounds; round++) {
      Map<ServerName, Map<RegionInfo, Long>> byLog = new LinkedHashMap<>();
      for (Placement heir : heirs) {
        if (round < heir.logs().size()) {
          byLog
              .computeIfAbsent(heir.logs().get(round), log -> new HashMap<>())
              .put(heir.region(), sequences.getOrDefault(heir.region(), 0L));
        }
      }
      for (Map.Entry<ServerName, Map<RegionInfo, Long>> log : byLog.entrySet()) {
        String folder = disk.fence(LogFolders.of(log.getKey()));
        losses.addAll(LogLosses.replay(disk, folder, log.getValue(), record -> {}));
        sequences.putAll(log.getValue());
      }
    }
    return losses;
  }

  private void accept(Term term, List<Loss> losses, LossReport report) throws IOException {
    Set<TableName> reindexed =
        losses.stream()
            .filter(loss -> !loss.rows().isEmpty() && term.catalog().contains(loss.region()))
            .map(loss -> report.userTableOf(loss.region()))
            .collect(Collectors.toSet());
    SetAside setAside = new SetAside(disk);
    for (String path : leadership.upkeep().files().heldFiles(term)) {
      setAside.add(path, "A manifest that may have named this file is lost.");
    }
    // First, so that no crash from here on leaves an index that is taken to have the lost rows.
    rebuildIndexes(term, reindexed);
    for (Map.Entry<String, List<Loss>> file : groupedBy(losses, Loss::path).entrySet()) {
      if (file.getValue().get(0).kind() != Loss.Kind.MANIFEST) {
        setAside.add(file.getKey(), String.join("\n", report.paragraphs(file.getValue())));
      }
    }
    Set<RegionInfo> live = Set.copyOf(term.catalog().liveRegions());
    List<Loss> left = losses.stream().filter(loss -> live.contains(loss.region())).toList();
    RegionSalvage regions = leadership.files().salvage();
    for (Loss loss : left) {
      if (loss.kind() == Loss.Kind.MANIFEST) {
        regions.startEmpty(loss.region());
      }
    }
    mendNodes(term);
    List<Loss> inFiles = left.stream().filter(loss -> loss.kind() == Loss.Kind.STORE_FILE).toList();
    for (Map.Entry<RegionInfo, List<Loss>> ofRegion : groupedBy(inFiles, Loss::region).entrySet()) {
      RegionInfo region = ofRegion.getKey();
      Set<String> paths = groupedBy(ofRegion.getValue(), Loss::path).keySet();
      if (term.catalog().contains(region)) {
        for (String path : paths) {
          term.tellOwner(region, link -> link.salvage(region, path));
        }
      } else {
        regions.rewrite(region, paths, report.familiesOf(region));
      }
    }
    // The builds may have found the lost cells in a cache, or be stuck on a region that was closed.
    rebuildIndexes(term, reindexed);
  }

  private void rebuildIndexes(Term term, Set<TableName> tables) {
    for (TableName table : tables) {
      try {
        term.apply(catalog -> IndexChanges.rebuild(catalog, table));
      } catch (BasaltException e) {
        Format.requireDamage(e); // It is committed, and a region is still closed.
      }
    }
    leadership.catalogChanged();
  }

  private static <K> Map<K, List<Loss>> groupedBy(List<Loss> losses, Function<Loss, K> key) {
    return losses.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }
}
