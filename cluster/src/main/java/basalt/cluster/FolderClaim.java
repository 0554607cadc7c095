package basalt.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a data folder to one ZooKeeper ensemble at a time, and to versions that can read it. The
 * newest file in {@code claims} says whose it is, and that cluster's nodes keep moving the file's
 * time. Another ensemble may claim the folder once the time has stood still, so one that is lost or
 * replaced needs no repair. A node that finds the folder taken stops serving.
 *
 * <p>A running cluster replaces a damaged claim at once. If none does, the next node to start may.
 */
final class FolderClaim implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(FolderClaim.class);
  private static final Format FORMAT = new Format("Claim", "BCLM", 1);
  private static final String FOLDER = "claims";
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  /** Longer than a failover of the NameNode keeps the nodes from it. */
  private static final Duration SILENCE = Duration.ofSeconds(10);

  /**
   * What a claim holds.
   *
   * @param ensembleId random, and kept in the ensemble, whose addresses can be spelled in many ways
   * @param hosts for messages
   * @param oldestVersion the lowest {@link ClusterVersion#number} that may use the folder
   */
  record Owner(String clusterId, String ensembleId, String hosts, int oldestVersion) {}

  private final HdfsDisk disk;
  private final Owner self;
  private final ClusterVersion version;
  private final Clock clock;
  private final Lane thread;

  /** The claim that was last found to be this cluster's, and its time then. */
  private long heldNumber;

  private long seenMillis;

  private FolderClaim(HdfsDisk disk, Owner self, ClusterVersion version) {
    this.disk = disk;
    clock = disk.runtime().clock();
    thread = disk.runtime().scheduler().lane("claim", 1);
    this.self = self;
    this.version = version;
  }

  /** Joins or makes the claim, or throws why not. Runs {@code onLoss} if it is later taken away. */
  static FolderClaim take(HdfsDisk disk, Owner self, ClusterVersion version, Runnable onLoss)
      throws IOException {
    FolderClaim claim = new FolderClaim(disk, self, version);
    claim.settle(true);
    claim.thread.every(INTERVAL, () -> claim.keep(onLoss));
    return claim;
  }

  static Optional<String> clusterIdIn(HdfsDisk disk) throws IOException {
    long number = newestNumber(disk);
    return number == 0 ? Optional.empty() : read(disk, number).map(Owner::clusterId);
  }

  /** Returns once the newest claim is this cluster's, and keeps out what this version does. */
  private void settle(boolean mayTakeOver) throws IOException {
    while (true) {
      long number = newestNumber(disk);
      int oldest = self.oldestVersion();
      Optional<Owner> found = number == 0 ? Optional.empty() : read(disk, number);
      if (number > 0 && found.isEmpty() && number != heldNumber) {
        if (!mayTakeOver) {
          return;
        }
        awaitReplacement(number);
      } else if (found.isPresent()) {
        Owner owner = found.get();
        checkVersion(owner);
        if (!owner.ensembleId().equals(self.ensembleId())) {
          if (!mayTakeOver || isKeptUp(number, owner)) {
            throw ErrorCode.INVALID_ARGUMENT.exception(
                "%s is in use by another cluster, whose ZooKeeper is at %s. Check --zookeeper and"
                    + " --data, or stop that cluster first.",
                disk.describe(""), owner.hosts());
          }
        } else if (owner.oldestVersion() >= oldest) {
          heldNumber = number;
          return;
        }
        oldest = Math.max(oldest, owner.oldestVersion());
      }
      publish(number + 1, oldest);
    }
  }

  private void checkVersion(Owner owner) {
    if (version.number() < owner.oldestVersion()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A newer Basalt has used %s, which now needs cluster version %d or later. This node has"
              + " version %d. Upgrade it.",
          disk.describe(""), owner.oldestVersion(), version.number());
    }
  }

  private boolean isKeptUp(long number, Owner owner) throws IOException {
    LOG.info(
        "The last cluster on {} had another ZooKeeper, at {}. Waiting up to {} s for a sign of it.",
        disk.describe(""),
        owner.hosts(),
        SILENCE.toSeconds());
    long first = disk.timeOf(path(number));
    for (long looks = SILENCE.dividedBy(INTERVAL); looks > 0; looks--) {
      clock.pause(INTERVAL.toNanos());
      if (disk.timeOf(path(number)) != first) {
        return true;
      }
      if (newestNumber(disk) != number) {
        break;
      }
    }
    return false;
  }

  private void awaitReplacement(long number) throws IOException {
    LOG.warn(
        "{} is damaged. Waiting up to {} s for a running cluster to replace it.",
        disk.describe(path(number)),
        SILENCE.toSeconds());
    for (long looks = SILENCE.dividedBy(INTERVAL);
        looks > 0 && newestNumber(disk) == number;
        looks--) {
      clock.pause(INTERVAL.toNanos());
    }
  }

  private void keep(Runnable onLoss) {
    try {
      if (newestNumber(disk) != heldNumber) {
        settle(false);
      }
      // Only if no other node has, so that a thousand of them do not all write to the NameNode.
      long millis = disk.timeOf(path(heldNumber));
      if (millis == seenMillis) {
        millis = Math.max(millis + 1, clock.millis());
        disk.setTime(path(heldNumber), millis);
        if (read(disk, heldNumber).isEmpty()) {
          settle(false);
        }
      }
      seenMillis = millis;
    } catch (IOException e) {
      LOG.debug("Cannot reach the folder's claim", e);
    } catch (BasaltException e) {
      LOG.error("This node stops serving. {}", e.getMessage());
      close();
      onLoss.run();
    }
  }

  private void publish(long number, int oldestVersion) throws IOException {
    disk.createOnce(
        path(number),
        FORMAT,
        out -> {
          out.putText(self.clusterId());
          out.putText(self.ensembleId());
          out.putText(self.hosts());
          out.putInt(oldestVersion);
        });
  }

  /** Returns nothing if the claim is damaged. */
  private static Optional<Owner> read(HdfsDisk disk, long number) throws IOException {
    try {
      return Optional.of(
          SealedFile.read(
              disk,
              path(number),
              FORMAT,
              in -> new Owner(in.getText(), in.getText(), in.getText(), in.getInt())));
    } catch (BasaltException e) {
      Format.requireDamage(e);
      return Optional.empty();
    }
  }

  private static long newestNumber(HdfsDisk disk) throws IOException {
    return disk.list(FOLDER).stream()
        .filter(name -> name.matches("\\d{10}"))
        .mapToLong(Long::parseLong)
        .max()
        .orElse(0);
  }

  private static String path(long number) {
    return String.format(Locale.ROOT, "%s/%010d", FOLDER, number);
  }

  @Override
  public void close() {
    thread.close();
  }
}
