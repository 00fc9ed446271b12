package dev.holdfire.agent;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.journal.Journal;
import dev.holdfire.agent.ledger.Ledger;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ENGINE = "dev.holdfire.agent.engine";

  /** The last is the engine's own package, which wires the others. */
  private static final List<String> ENGINE_PACKAGES =
      List.of(
          ".model",
          ".frame",
          ".policy",
          ".signal",
          ".tool",
          ".evidence",
          ".journal",
          ".call",
          ".probe",
          ".transaction",
          ".lazy",
          ".guard",
          ".send",
          ".retry",
          ".turn",
          ".served",
          ".delivery",
          "");

  private static final JavaClasses AGENT =
      new ClassFileImporter().importPath(Path.of("target/classes"));

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.holdfire.agent.(*)..").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void eachPackageOfTheEngineUsesOnlyThoseBeforeIt() {
    for (JavaClass type : AGENT.getPackage(ENGINE).getClassesInPackageTree()) {
      assertThat(rankOf(type)).as("the place of " + type.getPackageName()).isNotNegative();
      assertThat(usedInEngine(type))
          .as("what " + type.getName() + " uses")
          .allMatch(used -> rankOf(used) <= rankOf(type));
    }
  }

  @Test
  void noRingInTheEngineHasMoreThanTwelveClasses() {
    Map<String, Set<String>> uses = new HashMap<>();
    for (JavaClass type : AGENT.getPackage(ENGINE).getClassesInPackageTree()) {
      Set<String> used = uses.computeIfAbsent(outermost(type), name -> new HashSet<>());
      usedInEngine(type).forEach(other -> used.add(outermost(other)));
    }
    Map<String, Set<String>> reaches = new HashMap<>();
    uses.keySet().forEach(name -> reaches.put(name, reachableFrom(name, uses)));

    reaches.forEach(
        (name, reached) ->
            assertThat(reached.stream().filter(other -> reaches.get(other).contains(name)))
                .as("the ring of " + name)
                .hasSizeLessThanOrEqualTo(12));
  }

  @Test
  void onlyTheJournalChangesTheLedger() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..ledger..")
        .and()
        .areNotAssignableTo(Ledger.class)
        .and()
        .doNotBelongToAnyOf(Journal.class)
        .should()
        .callMethodWhere(
            target(owner(assignableTo(Ledger.class)))
                .and(target(nameMatching("replace|end|endOnRecord|extend|noteItems"))))
        .check(AGENT);
  }

  @Test
  void onlyACallAssignsItsFields() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Call.class)
        .should()
        .setFieldWhere(JavaAccess.Predicates.targetOwner(assignableTo(Call.class)))
        .check(AGENT);
  }

  @Test
  void theEngineHasNoPublicFieldsButConstants() {
    noFields()
        .that()
        .areDeclaredInClassesThat()
        .resideInAPackage("..engine..")
        .and()
        .areNotStatic()
        .should()
        .bePublic()
        .check(AGENT);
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
  void onlyTheCommandLineUsesTheGatewayWhosePartsHaveNoCycles() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..gateway..", "..cli..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..agent.gateway..")
        .check(AGENT);
    slices().matching("dev.holdfire.agent.gateway.(*)").should().beFreeOfCycles().check(AGENT);
  }

  @Test
  void nothingWritesToStandardOutput() {
    noClasses().should().accessField(System.class, "out").check(AGENT);
  }

  private static int rankOf(JavaClass type) {
    return ENGINE_PACKAGES.indexOf(type.getPackageName().substring(ENGINE.length()));
  }

  private static List<JavaClass> usedInEngine(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream()
        .map(Dependency::getTargetClass)
        .map(JavaClass::getBaseComponentType)
        .filter(used -> used.getPackageName().startsWith(ENGINE))
        .toList();
  }

  private static String outermost(JavaClass type) {
    return type.getName().replaceFirst("[$].*", "");
  }

  private static Set<String> reachableFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new HashSet<>(Set.of(start));
    Deque<String> toVisit = new ArrayDeque<>(reached);
    while (!toVisit.isEmpty()) {
      uses.get(toVisit.remove()).stream().filter(reached::add).forEach(toVisit::add);
    }
    return reached;
  }
}
