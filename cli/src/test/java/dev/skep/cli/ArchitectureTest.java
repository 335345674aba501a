package dev.skep.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses SKEP =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.skep");

  private static final String[] MODULES = {
    "dev.skep.hiveql..",
    "dev.skep.store..",
    "dev.skep.formats..",
    "dev.skep.embedded..",
    "dev.skep.cluster..",
    "dev.skep.tasks..",
    "dev.skep.monitoring..",
    "dev.skep.cli..",
    "dev.skep.servers.."
  };

  @Test
  void modulesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("hiveql")
        .definedBy("dev.skep.hiveql..")
        .layer("store")
        .definedBy("dev.skep.store..")
        .layer("formats")
        .definedBy("dev.skep.formats..")
        .layer("core")
        .definedBy(
            JavaClass.Predicates.resideInAPackage("dev.skep..")
                .and(JavaClass.Predicates.resideOutsideOfPackages(MODULES)))
        .layer("engines")
        .definedBy("dev.skep.embedded..", "dev.skep.cluster..")
        .layer("tasks")
        .definedBy("dev.skep.tasks..")
        .optionalLayer("monitoring")
        .definedBy("dev.skep.monitoring..")
        .layer("cli")
        .definedBy("dev.skep.cli..")
        .whereLayer("hiveql")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayNotAccessAnyLayer()
        .whereLayer("formats")
        .mayOnlyAccessLayers("hiveql")
        .whereLayer("core")
        .mayOnlyAccessLayers("hiveql", "store")
        .whereLayer("engines")
        .mayOnlyAccessLayers("core", "hiveql", "store", "formats")
        .whereLayer("tasks")
        .mayOnlyAccessLayers("core", "hiveql", "store", "formats")
        .whereLayer("monitoring")
        .mayOnlyAccessLayers("core", "hiveql", "store")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(SKEP);
  }

  @Test
  void enginesKnowNoTask() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.skep.engine..", "dev.skep.embedded..", "dev.skep.cluster..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.skep.task..", "dev.skep.check..")
        .check(SKEP);
  }

  @Test
  void heavyLibrariesStayInExtensions() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.hadoop..", "org.apache.hive..", "org.apache.orc..", "org.apache.spark..")
        .check(SKEP);
  }
}
