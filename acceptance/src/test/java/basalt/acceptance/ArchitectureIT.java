package basalt.acceptance;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import basalt.wire.FrameCutter;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureIT {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location ->
                  !location.contains("/basalt/bench/")
                      && !location.contains("/basalt/acceptance/")
                      && !isOfTheClustersTests(location))
          .importPackages("basalt");

  /** They are here for their Kerberos realm. */
  private static boolean isOfTheClustersTests(Location location) {
    return location.contains("/basalt/cluster/")
        && (location.contains("-tests.jar") || location.contains("/test-classes/"));
  }

  @Test
  void modulesDependOnlyOnThoseBelow() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("runtime")
        .definedBy("basalt.runtime..")
        .layer("api")
        .definedBy("basalt.api..")
        .layer("storage")
        .definedBy("basalt.storage..")
        .layer("wire")
        .definedBy("basalt.wire..")
        .layer("client")
        .definedBy("basalt.client..")
        .layer("transfer")
        .definedBy("basalt.transfer..")
        .layer("shell")
        .definedBy("basalt.shell..")
        .layer("sql")
        .definedBy("basalt.sql..")
        .layer("gateway")
        .definedBy("basalt.gateway..")
        .layer("master")
        .definedBy("basalt.master..")
        .layer("server")
        .definedBy("basalt.server..")
        .layer("cluster")
        .definedBy("basalt.cluster..")
        .layer("cli")
        .definedBy("basalt.cli..")
        .whereLayer("runtime")
        .mayNotAccessAnyLayer()
        .whereLayer("api")
        .mayOnlyAccessLayers("runtime")
        .whereLayer("storage")
        .mayOnlyAccessLayers("runtime", "api")
        .whereLayer("wire")
        .mayOnlyAccessLayers("runtime", "api")
        .whereLayer("client")
        .mayOnlyAccessLayers("runtime", "api", "wire")
        .whereLayer("transfer")
        .mayOnlyAccessLayers("runtime", "api", "storage", "wire", "sql")
        .whereLayer("sql")
        .mayOnlyAccessLayers("runtime", "api")
        .whereLayer("gateway")
        .mayOnlyAccessLayers("runtime", "api", "wire", "sql")
        .whereLayer("shell")
        .mayOnlyAccessLayers("runtime", "api", "sql")
        .whereLayer("master")
        .mayOnlyAccessLayers("runtime", "api")
        .whereLayer("cluster")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void onlyWireNamesTheMessagesOfHbase() {
    noClasses()
        .that()
        .resideOutsideOfPackage("basalt.wire..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hadoop.hbase..")
        .check(PRODUCT);
  }

  /** A program that embeds Basalt may have any version of the plain library. */
  @Test
  void protobufIsHbasesCopyAndStaysInWireAndServer() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.google.protobuf..")
        .check(PRODUCT);
    noClasses()
        .that()
        .resideOutsideOfPackages("basalt.wire..", "basalt.server..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.hbase..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheServerNamesTheMessagesBetweenNodes() {
    noClasses()
        .that()
        .resideOutsideOfPackage("basalt.server..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("basalt.server.proto..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheQueryServerUsesTheJdbcDriver() {
    noClasses()
        .that()
        .resideOutsideOfPackages("basalt.gateway.thin..", "basalt.jdbc..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("basalt.jdbc..")
        .check(PRODUCT);
  }

  @Test
  void theGatewayTakesNothingFromWireButItsFrameCutter() {
    noClasses()
        .that()
        .resideInAPackage("basalt.gateway..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("basalt.wire..").and(not(belongToAnyOf(FrameCutter.class))))
        .check(PRODUCT);
  }

  /**
   * Programs name {@code basalt.api.Selection} and {@code basalt.api.filter.Filter}, which needs
   * {@code basalt.api.Bytes}. So only that top package may be in a cycle.
   */
  @Test
  void thePackagesBelowTheApisTopFormNoCycle() {
    slices().matching("basalt.api.(*)..").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void noModulesPackagesFormACycle() {
    for (String module :
        List.of(
            "storage",
            "wire",
            "client",
            "master",
            "server",
            "cluster",
            "sql",
            "gateway",
            "shell",
            "transfer")) {
      slices()
          .matching("basalt.(**)")
          .should()
          .beFreeOfCycles()
          .check(PRODUCT.that(resideInAPackage("basalt." + module + "..")));
    }
  }

  @Test
  void onlyTheClusterModuleNamesHadoop() {
    noClasses()
        .that()
        .resideOutsideOfPackage("basalt.cluster..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("org.apache.hadoop..")
                .and(resideOutsideOfPackage("org.apache.hadoop.hbase..")))
        .check(PRODUCT);
  }

  @Test
  void theApiAndTheMasterDoNoIo() {
    noClasses()
        .that()
        .resideInAnyPackage("basalt.api..", "basalt.master..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.nio.file..", "java.nio.channels..", "java.net..")
        .check(PRODUCT);
  }

  @Test
  void storageUsesNoNetwork() {
    noClasses()
        .that()
        .resideInAPackage("basalt.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.net..", "io.netty..")
        .check(PRODUCT);
  }

  @Test
  void nothingFromTheWireLoadsAClass() {
    noClasses().should().callMethod(Class.class, "forName", String.class).check(PRODUCT);
  }
}
