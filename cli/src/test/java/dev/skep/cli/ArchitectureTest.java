package dev.skep.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.core.importer.Locations;
import dev.skep.embedded.format.orc.OrcFileFormat;
import dev.skep.formats.avro.AvroSourceFormat;
import dev.skep.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The rules of docs/architecture.md, over every module. Each package rule is also run on classes
 * that break it, to prove that it can fail.
 */
class ArchitectureTest {
  private static final int MAX_CLASSES_IN_A_PACKAGE = 25;

  private static final String[] EXTENSIONS = {
    "dev.skep.hadoop..",
    "dev.skep.hivefunctions..",
    "dev.skep.cluster.hive..",
    "dev.skep.cluster.spark.."
  };

  /** The classes of all other packages belong to pipeline-core. */
  private static final String[] OUTSIDE_CORE = {
    "dev.skep.hiveql..",
    "dev.skep.store..",
    "dev.skep.duckdb..",
    "dev.skep.bytes..",
    "dev.skep.work..",
    "dev.skep.formats..",
    "dev.skep.hadoop..",
    "dev.skep.hivefunctions..",
    "dev.skep.embedded..",
    "dev.skep.cluster..",
    "dev.skep.tasks..",
    "dev.skep.monitoring..",
    "dev.skep.cli..",
    "dev.skep.servers..",
    "dev.skep.benchmarks.."
  };

  /**
   * Skep hands rows from step to step as Parquet, so these classes of that format are open to all.
   */
  private static final Set<String> INTERCHANGE =
      Set.of("OldHiveParquet", "ParquetRows", "ParquetOutput", "ParquetFooter");

  private static JavaClasses skep;

  /** Depends on what only the bridge and the formats' registries may use. */
  record Trespasser(
      DuckDBConnection driver, OrcFileFormat tableFormat, AvroSourceFormat sourceFormat) {}

  @BeforeAll
  static void importEveryModule() throws IOException {
    Set<Location> locations = new HashSet<>(Locations.ofPackage("dev.skep"));
    try (Stream<Path> files = Files.walk(Checkout.SKEP_HOME.resolve("extensions"), 2)) {
      for (Path jar :
          files.filter(file -> file.getFileName().toString().matches("skep-.*\\.jar")).toList()) {
        locations.add(Location.of(jar.toUri()));
      }
    }
    locations.removeIf(place -> place.contains("test-classes") || place.contains("-tests.jar"));
    skep = new ClassFileImporter().importLocations(locations);
    for (String extension : EXTENSIONS) {
      assertThat(skep.that(resideInAPackage(extension))).as(extension).isNotEmpty();
    }
  }

  @Test
  void modulesDependOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("hiveql")
        .definedBy("dev.skep.hiveql..")
        .layer("store")
        .definedBy("dev.skep.store..")
        .layer("duckdb")
        .definedBy("dev.skep.duckdb..", "dev.skep.bytes..", "dev.skep.work..")
        .layer("formats")
        .definedBy("dev.skep.formats..", "dev.skep.hadoop..", "dev.skep.hivefunctions..")
        .layer("core")
        .definedBy(resideOutsideOfPackages(OUTSIDE_CORE).and(resideInAPackage("dev.skep..")))
        .layer("engines")
        .definedBy("dev.skep.embedded..", "dev.skep.cluster..")
        .layer("tasks")
        .definedBy("dev.skep.tasks..")
        .layer("monitoring")
        .definedBy("dev.skep.monitoring..")
        .layer("cli")
        .definedBy("dev.skep.cli..")
        .whereLayer("hiveql")
        .mayNotAccessAnyLayer()
        .whereLayer("store")
        .mayNotAccessAnyLayer()
        .whereLayer("duckdb")
        .mayOnlyAccessLayers("hiveql")
        .whereLayer("formats")
        .mayOnlyAccessLayers("hiveql", "duckdb")
        .whereLayer("core")
        .mayOnlyAccessLayers("hiveql", "store")
        .whereLayer("engines")
        .mayOnlyAccessLayers("core", "hiveql", "store", "duckdb", "formats")
        .whereLayer("tasks")
        .mayOnlyAccessLayers("core", "hiveql", "store", "duckdb", "formats")
        .whereLayer("monitoring")
        .mayOnlyAccessLayers("core", "hiveql", "store")
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .check(skep);
  }

  @Test
  void enginesDoNotDependOnTasks() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.skep.engine..", "dev.skep.embedded..", "dev.skep.cluster..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.skep.task..", "dev.skep.check..")
        .check(skep);
  }

  @Test
  void heavyLibrariesStayInExtensions() {
    noClasses()
        .that()
        .resideOutsideOfPackages(EXTENSIONS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.hadoop..", "org.apache.hive..", "org.apache.orc..", "org.apache.spark..")
        .check(skep);
  }

  @Test
  void packagesFormNoCycle() {
    enforce(
        slices().matching("(**)").should().beFreeOfCycles()::check,
        classes(Collection.class, List.class, Stream.class),
        "Cycle detected");
  }

  @Test
  void onlyTheBridgeUsesTheDuckDbDriver() {
    enforce(
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.skep.duckdb..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.duckdb..")
            ::check,
        classes(Trespasser.class),
        "DuckDBConnection");
  }

  @Test
  void onlyItsRegistryUsesATableFormatsPackage() {
    enforce(
        formatsAreUsedOnlyBy(
            "FileFormats", "dev.skep.embedded.format", "avro", "orc", "parquet", "text"),
        classes(Trespasser.class),
        "OrcFileFormat");
  }

  @Test
  void onlyTheEnginesProviderKnowsWhichCatalogItUses() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.skep.embedded.store..")
        .and()
        .doNotHaveSimpleName("EmbeddedEngineProvider")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.skep.embedded.store..")
        .check(skep);
  }

  @Test
  void onlyItsRegistryUsesASourceFormatsPackage() {
    enforce(
        formatsAreUsedOnlyBy(
            "FormatRegistry",
            "dev.skep.formats",
            "avro",
            "delimited",
            "fixed",
            "json",
            "log",
            "orc",
            "parquet",
            "workbook",
            "xml"),
        classes(Trespasser.class),
        "AvroSourceFormat");
  }

  @Test
  void noClassNameIsUsedTwice() {
    enforce(
        classes ->
            assertThat(repeated(topLevel(classes).map(JavaClass::getSimpleName), 1)).isEmpty(),
        classes(java.util.Date.class, java.sql.Date.class),
        "Date");
  }

  @Test
  void noPackageIsTooLarge() {
    enforce(
        classes ->
            assertThat(
                    repeated(
                        topLevel(classes).map(JavaClass::getPackageName), MAX_CLASSES_IN_A_PACKAGE))
                .isEmpty(),
        new ClassFileImporter().importPackagesOf(Supplier.class),
        "java.util.function");
  }

  /** Skep must pass the rule, and {@code breakers} must fail it with the given complaint. */
  private static void enforce(Consumer<JavaClasses> rule, JavaClasses breakers, String complaint) {
    assertThatThrownBy(() -> rule.accept(breakers))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(complaint);
    rule.accept(skep);
  }

  /** A format's packages in other modules may use it too. */
  private static Consumer<JavaClasses> formatsAreUsedOnlyBy(
      String registry, String parent, String... formats) {
    return classes -> {
      List<String> uses = new ArrayList<>();
      for (JavaClass user : classes) {
        for (Dependency use : user.getDirectDependenciesFromSelf()) {
          for (String format : formats) {
            if (resideInAPackage(parent + "." + format + "..").test(use.getTargetClass())
                && !resideInAPackage(".." + format + "..").test(user)
                && !user.getSimpleName().equals(registry)
                && !INTERCHANGE.contains(use.getTargetClass().getSimpleName())) {
              uses.add(user.getName() + " uses " + use.getTargetClass().getName());
            }
          }
        }
      }
      assertThat(new TreeSet<>(uses)).isEmpty();
    };
  }

  /** The values that occur more often than the limit, with their counts. */
  private static Map<String, Long> repeated(Stream<String> values, int limit) {
    Map<String, Long> counts = values.collect(groupingBy(value -> value, TreeMap::new, counting()));
    counts.values().removeIf(count -> count <= limit);
    return counts;
  }

  private static Stream<JavaClass> topLevel(JavaClasses classes) {
    return classes.stream()
        .filter(type -> type.isTopLevelClass() && !type.getSimpleName().equals("package-info"));
  }

  private static JavaClasses classes(Class<?>... types) {
    return new ClassFileImporter().importClasses(types);
  }
}
