package dev.holdfire.it.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Postgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The script "run" makes it long, with the properties chaos.calls and chaos.seed. */
class ChaosIT {
  private static final long SEED = Long.getLong("chaos.seed", 1);
  private static final int LEDGERS = 3;
  private static final int SHORT = 300;
  private static final int CALLS = Integer.getInteger("chaos.calls", LEDGERS * SHORT) / LEDGERS;
  private static final boolean IS_LONG = CALLS > SHORT;
  private static final int JVMS = IS_LONG ? 3 : 2;
  private static final int CALLS_PER_KILL = 4_000;
  private static final int KILLS = CALLS / CALLS_PER_KILL;
  private static final List<String> ROWS = new ArrayList<>();

  @TempDir Path folder;

  @AfterAll
  static void printCounts() throws IOException {
    String table = Counts.HEADING + "\n" + String.join("\n", new TreeSet<>(ROWS)) + "\n";
    Files.writeString(Path.of("target", "counts.md"), table);
    System.out.print(table);
  }

  @Test
  void withoutTheAgentWritesAreRepeated() throws Exception {
    Counts counts =
        run(
            "Without the agent",
            new Coordinator.Plan(SEED, CALLS, IS_LONG ? JVMS : 1, KILLS, true, this::jvm));

    assertThat(counts.duplicates()).hasSizeGreaterThan(counts.calls() / 50);
    assertThat(counts.missing()).isEmpty();
    assertThat(counts.wronglyRefused()).isEmpty();
  }

  @Test
  void theMemoryLedgerKeepsThePromiseWithinEachJvm() throws Exception {
    assertClean(
        run(
            "Memory ledger",
            new Coordinator.Plan(
                SEED, CALLS, JVMS - 1, KILLS, false, () -> guarded("ledger=memory"))));
  }

  @Test
  @Tag("slow")
  void sqliteKeepsItAcrossJvms() throws Exception {
    assertClean(onSharedLedger("SQLite", SEED + 1, "sqlite:" + folder.resolve("ledger.db")));
  }

  @Test
  @NeedsPostgres
  @Tag("slow")
  void soDoesPostgres() throws Exception {
    try (Postgres cluster = Postgres.start()) {
      assertClean(onSharedLedger("PostgreSQL", SEED + 2, cluster.newDatabase()));
    }
  }

  @Test
  void aWriteThatIsHandedToAnotherJvmHappensOnceAndIsAnswered() throws Exception {
    Counts counts = delegating("Between services", "");

    assertClean(counts);
    assertThat(counts.unfinished()).isZero();
  }

  @Test
  @Tag("slow")
  void workersThatIgnoreKeysRepeatIt() throws Exception {
    assertThat(delegating("Between services, keys ignored", ",request-headers=").duplicates())
        .isNotEmpty();
  }

  @Test
  @Tag("slow")
  void withoutTheGuardAgainstRewordingDuplicatesAreFound() throws Exception {
    Counts counts = misconfigured("`on-doubt=call`", "on-doubt=call");

    assertThat(counts.duplicates())
        .isNotEmpty()
        .allMatch(
            effect ->
                new Job(1, Integer.parseInt(effect.replace(".1", "")), false).kind()
                    == Job.Kind.CASE);
  }

  @Test
  @Tag("slow")
  void withoutTheHookOnFilesDuplicatesAreFound() throws Exception {
    Counts counts =
        misconfigured(
            "No hook on files",
            () -> guarded("ledger=memory").options("-Dholdfire-test.drop-trace=files"));

    assertThat(counts.duplicates()).isNotEmpty().allMatch(effect -> effect.endsWith(Job.LINE));
  }

  @Test
  @Tag("slow")
  void withoutEvidenceCallsAreHeldForNothing() throws Exception {
    Counts counts = misconfigured("`evidence=off`", "evidence=off");

    assertThat(counts.heldForNothing()).isNotEmpty();
    assertThat(counts.duplicates()).isEmpty();
  }

  @Test
  @Tag("slow")
  void settingsThatConfuseCallsAreFoundToo() throws Exception {
    Counts counts =
        misconfigured(
            "Two wrong tool settings", "tool.remind.dedupe=1h,tool.ticket.incidental=subject");

    assertThat(counts.missing()).isNotEmpty();
    assertThat(counts.wronglyRefused()).isNotEmpty();
  }

  private Counts onSharedLedger(String name, long seed, String ledger) throws Exception {
    return run(
        name,
        new Coordinator.Plan(
            seed, CALLS, JVMS, Math.max(1, KILLS), true, () -> guarded("ledger=" + ledger)));
  }

  private Counts delegating(String name, String settings) throws Exception {
    String ledger = "ledger=sqlite:" + folder.resolve("ledger.db");
    int calls = settings.isEmpty() ? CALLS / 3 : SHORT / 3;
    int kills = settings.isEmpty() ? Math.max(1, KILLS) : 0;
    return run(
        name,
        new Coordinator.Plan(
            SEED + 3, calls, JVMS, kills, true, true, () -> guarded(ledger + settings)));
  }

  private Counts misconfigured(String name, String settings) throws Exception {
    return misconfigured(name, () -> guarded(settings));
  }

  /** On a seed of its own, which is known to have the faults that show it. */
  private Counts misconfigured(String name, Supplier<Jvm> jvm) throws Exception {
    return run(name, new Coordinator.Plan(1, 2 * SHORT, 1, 0, false, jvm));
  }

  private static Counts run(String name, Coordinator.Plan plan) throws Exception {
    Counts counts = Coordinator.run(plan);
    ROWS.add(counts.row(name));
    return counts;
  }

  private Jvm guarded(String settings) {
    return jvm().options("-Dholdfire.lease=4s").withAgent("probe.settle=0s," + settings);
  }

  /** A killed JVM leaves SQLite's native library behind. */
  private Jvm jvm() {
    return Jvm.on(Jdk.current()).options("-Djava.io.tmpdir=" + folder);
  }

  private static void assertClean(Counts counts) {
    assertThat(counts.duplicates()).as("duplicates").isEmpty();
    assertThat(counts.missing()).as("missing effects").isEmpty();
    assertThat(counts.heldForNothing()).as("held for nothing").isEmpty();
    assertThat(counts.wronglyRefused()).as("wrongly refused").isEmpty();
    assertThat(counts.log().lines())
        .noneMatch(line -> line.contains(" ERROR ") || line.contains("not protected"));
    assertThat(counts.unfinished()).as("left unfinished").isLessThan(counts.calls() / 2);
  }
}
