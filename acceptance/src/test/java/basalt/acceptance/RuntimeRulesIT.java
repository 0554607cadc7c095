package basalt.acceptance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The modules of a node take time, randomness, threads and the heap's size from the runtime. */
class RuntimeRulesIT {
  private static final JavaClasses NODE =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("-tests.jar") && !location.contains("/test-classes/"))
          .importPackages(
              "basalt.api",
              "basalt.storage",
              "basalt.wire",
              "basalt.client",
              "basalt.master",
              "basalt.server",
              "basalt.cluster",
              "basalt.sql",
              "basalt.gateway");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "java.lang.System.(nanoTime|currentTimeMillis)\\(.*",
        "java.time.(\\w+.now|Clock.system\\w*)\\(.*",
        "java.util.Date.<init>\\(\\)",
        "java.lang.Thread.(<init>|sleep)\\(.*",
        "java.util.concurrent.locks.LockSupport.*",
        "java.util.concurrent.(Executors.new|\\w*ThreadPoolExecutor|ForkJoinPool).*",
        "java.util.Timer.*",
        "java.util.concurrent.CompletableFuture.\\w+Async\\([^,]*\\)",
        "java.util.concurrent.CompletableFuture.delayedExecutor.*",
        "java.util.*\\.parallel(Stream)?\\(\\)",
        "java.util.(Random|SplittableRandom|concurrent.ThreadLocalRandom).*",
        "java.util.UUID.randomUUID.*",
        "java.lang.Math.random.*",
        "java.lang.Runtime.(\\w+Memory|availableProcessors).*"
      })
  void noneUsesTheJdksOwn(String forbidden) {
    noClasses()
        .should()
        .accessTargetWhere(
            DescribedPredicate.<JavaAccess<?>>describe(
                forbidden, access -> access.getTarget().getFullName().matches(forbidden)))
        .check(NODE);
  }
}
