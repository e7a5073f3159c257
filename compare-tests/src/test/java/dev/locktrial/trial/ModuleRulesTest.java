package dev.locktrial.trial;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ModuleRulesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.locktrial");

  private static final String[] API = {
    "dev.locktrial",
    "dev.locktrial.engine..",
    "dev.locktrial.fence..",
    "dev.locktrial.inspect..",
    "dev.locktrial.memory..",
    "dev.locktrial.spi..",
    "dev.locktrial.url..",
    "dev.locktrial.support..",
    "dev.locktrial.encoding..",
    "dev.locktrial.sitout.."
  };

  @Test
  void modulesDependOnlyOnThoseBelowThem() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .ensureAllClassesAreContainedInArchitecture()
        .layer("api")
        .definedBy(API)
        .layer("redis")
        .definedBy("dev.locktrial.redis..")
        .layer("zookeeper")
        .definedBy("dev.locktrial.zookeeper..")
        .layer("jdbc")
        .definedBy("dev.locktrial.jdbc..")
        .layer("testkit")
        .definedBy("dev.locktrial.testkit..")
        .layer("spring")
        .definedBy("dev.locktrial.spring..")
        .layer("inventory")
        .definedBy("dev.locktrial.inventory..")
        .layer("cli")
        .definedBy("dev.locktrial.cli..")
        .layer("trial")
        .definedBy("dev.locktrial.trial..")
        .whereLayer("api")
        .mayNotAccessAnyLayer()
        .whereLayer("redis")
        .mayOnlyAccessLayers("api")
        .whereLayer("zookeeper")
        .mayOnlyAccessLayers("api")
        .whereLayer("jdbc")
        .mayOnlyAccessLayers("api")
        .whereLayer("testkit")
        .mayOnlyAccessLayers("api")
        .whereLayer("spring")
        .mayOnlyAccessLayers("api")
        .whereLayer("cli")
        .mayOnlyAccessLayers("api")
        .whereLayer("trial")
        .mayNotBeAccessedByAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void theApiNeedsOnlyJspecifyAndSlf4j() {
    String[] allowed =
        Stream.concat(
                Stream.of(API),
                Stream.of(
                    "java..",
                    "javax..",
                    "org.jspecify..",
                    "org.slf4j..",
                    "com.google.errorprone.annotations.."))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAnyPackage(API)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(PRODUCT);
  }

  @Test
  void otherModulesReachTheEngineOnlyThroughTheApiAndTheSpi() {
    noClasses()
        .that()
        .resideOutsideOfPackages(API)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.locktrial.engine..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheClockThatCountsSuspensionsReadsTheClientsWallClock() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "..engine..",
            "..spi..",
            "..sitout..",
            "..locktrial.redis..",
            "..locktrial.zookeeper..",
            "..locktrial.jdbc..")
        .and()
        .doNotHaveSimpleName("ElapsedClock")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .dependOnClassesThat()
        .haveNameMatching("java\\.(util\\.Date|time\\.(Clock|Instant|\\w*DateTime))")
        .check(PRODUCT);
  }

  @Test
  void checkersSeeNothingOfTheTrialButTheHistory() {
    noClasses()
        .that()
        .resideInAnyPackage("..trial.check..", "..trial.history..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "..trial.driver..",
            "..trial.subject..",
            "..trial.fault..",
            "..trial.run..",
            "..trial.worker..",
            "..trial.report..",
            "..testkit..")
        .check(PRODUCT);
  }

  @Test
  void theTrialTheBenchmarkAndTheSaleDoNotUseEachOther() {
    slices()
        .matching("dev.locktrial.trial.(bench|sale|run|fault|driver|worker)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(
            resideInAnyPackage("..run..", "..fault..", "..driver.."),
            resideInAnyPackage("..fault..", "..driver..", "..worker.."))
        .check(PRODUCT);
  }

  @Test
  void onlyServiceLoaderKnowsThePlugIns() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..trial.store..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..trial.store..")
        .check(PRODUCT);
  }

  @Test
  void theBackendsPackagesFormNoCycle() {
    JavaClasses backends =
        PRODUCT.that(
            resideInAnyPackage(
                "dev.locktrial.redis..", "dev.locktrial.jdbc..", "dev.locktrial.zookeeper.."));
    slices().matching("dev.locktrial.(**)").should().beFreeOfCycles().check(backends);
  }

  @Test
  void theTrialsPackagesFormNoCycle() {
    slices().matching("dev.locktrial.trial.(*)..").should().beFreeOfCycles().check(PRODUCT);
    slices().matching("dev.locktrial.trial.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  /**
   * Each class, with those nested in it, is a slice. A class that must call upwards takes an
   * interface.
   */
  @Test
  void theEnginesClassesFormNoCycle() {
    slices()
        .assignedFrom(
            new SliceAssignment() {
              @Override
              public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().startsWith("dev.locktrial.engine")
                    ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                    : SliceIdentifier.ignore();
              }

              @Override
              public String getDescription() {
                return "the engine's classes";
              }
            })
        .should()
        .beFreeOfCycles()
        .check(PRODUCT);
  }
}
