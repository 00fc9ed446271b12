package dev.holdfire.agent.weave;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class WeaveArchitectureTest {
  private static final String WEAVE = "dev.holdfire.agent.weave";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Path.of("target/classes/dev/holdfire/agent/weave"),
              Path.of("target/classes/dev/holdfire/agent/integration"));

  @Test
  void eachPartUsesOnlyThoseBeforeIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("hook")
        .definedBy(WEAVE + ".hook")
        .layer("find")
        .definedBy(WEAVE + ".find")
        .layer("check")
        .definedBy(WEAVE + ".check")
        .layer("site")
        .definedBy(WEAVE + ".site")
        .layer("rewrite")
        .definedBy(WEAVE + ".rewrite")
        .layer("entry")
        .definedBy(WEAVE)
        .whereLayer("find")
        .mayOnlyBeAccessedByLayers("check", "site", "rewrite", "entry")
        .whereLayer("check")
        .mayOnlyBeAccessedByLayers("site", "rewrite", "entry")
        .whereLayer("site")
        .mayOnlyBeAccessedByLayers("rewrite", "entry")
        .whereLayer("rewrite")
        .mayOnlyBeAccessedByLayers("entry")
        .whereLayer("entry")
        .mayNotBeAccessedByAnyLayer()
        .check(CLASSES);
  }

  @Test
  void integrationsKnowOnlyTheHookApi() {
    noClasses()
        .that()
        .resideInAPackage("..integration..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            WEAVE, WEAVE + ".find", WEAVE + ".check", WEAVE + ".site", WEAVE + ".rewrite")
        .check(CLASSES);
  }
}
