package dev.holdfire.agent;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter().importPath(Path.of("target/classes"));

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.holdfire.agent.(*)..").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void theEngineAndAllBelowItIsPlainJava() {
    noClasses()
        .that()
        .resideInAnyPackage("..engine..", "..ledger..", "..identity..", "..heap..", "..config..")
        .and()
        .resideOutsideOfPackages("..ledger.sql..", "..ledger.json..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "net.bytebuddy..", "io.opentelemetry..", "java.sql..", "..weave..", "..telemetry..")
        .check(AGENT);
  }

  @Test
  void integrationsOnlyReportAndAsk() {
    noClasses()
        .that()
        .resideInAnyPackage("..integration..", "..weave..")
        .and()
        .resideOutsideOfPackage("..integration.otel..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("..ledger..", "..telemetry..", "..identity..")
        .check(AGENT);
  }

  @Test
  void theLinkAndTheEntryPointNeedOnlyTheJdk() {
    noClasses()
        .that()
        .haveNameMatching(".*\\.(HoldfireLink|HoldfireTasks|HoldfireAgent).*")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("(dev|net|io)\\.(?!.*\\.(HoldfireLink|HoldfireTasks|HoldfireAgent)).*")
        .check(AGENT);
  }

  @Test
  void theCommandLineServesAnyLedger() {
    noClasses()
        .that()
        .resideInAPackage("..cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..ledger.sql..")
        .check(AGENT);
  }

  @Test
  void nothingWritesToStandardOutput() {
    noClasses().should().accessField(System.class, "out").check(AGENT);
  }
}
