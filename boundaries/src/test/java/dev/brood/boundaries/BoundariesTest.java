package dev.brood.boundaries;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class BoundariesTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.brood");

  private static final String[] CORE = {
    "dev.brood",
    "dev.brood.exact",
    "dev.brood.friend",
    "dev.brood.guard",
    "dev.brood.io",
    "dev.brood.sizing",
    "dev.brood.internal.."
  };

  @Test
  void packagesImportEachOtherInNoCircle() {
    slices()
        .matching("dev.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency("dev.brood.FriendlyAccess", "dev.brood.friend.CoreAccess")
        .check(CODE);
  }

  @Test
  void onlyCoreUsesItsInternals() {
    classes()
        .that()
        .resideInAPackage("dev.brood.internal..")
        .should()
        .onlyHaveDependentClassesThat()
        .resideInAnyPackage(CORE)
        .check(CODE);
  }

  @Test
  void coreNeedsOnlyTheJdkAndHash4j() {
    classes()
        .that()
        .resideInAnyPackage(CORE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.brood..",
            "java..",
            "com.dynatrace.hash4j..",
            "org.jspecify..", /* for an annotation only */
            "com.esotericsoftware.kryo..")
        .check(CODE);
  }

  @Test
  void nothingUsesUnsafeOrAnIncubator() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("sun..", "jdk.internal..", "jdk.incubator..")
        .check(CODE);
  }

  @Test
  void modulesDependOnEachOtherAsTheManualSays() {
    var modules = layeredArchitecture().consideringOnlyDependenciesInLayers();
    modules = modules.layer("core").definedBy(CORE);
    for (String name :
        "micrometer spring flink spark server group charts cli examples bench".split(" ", -1)) {
      modules = modules.layer(name).definedBy("dev.brood." + name + "..");
    }
    modules
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("charts")
        .mayNotAccessAnyLayer()
        .whereLayer("micrometer")
        .mayOnlyAccessLayers("core")
        .whereLayer("spring")
        .mayOnlyAccessLayers("core")
        .whereLayer("flink")
        .mayOnlyAccessLayers("core")
        .whereLayer("spark")
        .mayOnlyAccessLayers("core")
        .whereLayer("server")
        .mayOnlyAccessLayers("core")
        .whereLayer("group")
        .mayOnlyAccessLayers("core", "server")
        .whereLayer("examples")
        .mayOnlyAccessLayers("core")
        .whereLayer("bench")
        .mayOnlyAccessLayers("core", "charts")
        .whereLayer("cli")
        .mayOnlyAccessLayers("core", "server", "group", "charts")
        .check(CODE);
  }
}
