package dev.holdfire.it.ledger;

import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Processes of one application, with their shared effects and the operator's command line. */
abstract class FleetCase {
  /** For tests that wait for time to pass. */
  static final String SLOW = "slow";

  static final String RUNNING = "still running";
  static final String IN_DOUBT = "it may have happened.";
  static final String UNAVAILABLE = "LedgerUnavailableException";

  private static final String LEASE = "-Dholdfire.lease=4s";

  final Path folder = Store.Scratch.newFolder();

  private final List<Replica> replicas = new ArrayList<>();

  @AfterEach
  final void killReplicas() {
    replicas.forEach(Replica::kill);
  }

  /** They take turns at the JDKs, as in a fleet that is being upgraded. */
  final Jvm jvm() {
    List<Jdk> jdks = Jdk.all();
    return jvm(jdks.get(replicas.size() % jdks.size()));
  }

  final Jvm jvm(Jdk jdk) {
    return Jvm.on(jdk).options("-Djava.io.tmpdir=" + folder);
  }

  final Replica start(Store store) {
    return start(jvm(), store.location());
  }

  final Replica start(Jvm jvm, String location) {
    return launch(jvm.options(LEASE, "-Dholdfire.ledger=" + location).withAgent("probe.settle=0s"));
  }

  final Replica launch(Jvm jvm) {
    try {
      Replica replica = new Replica(jvm.start(ShopApp.class, folder.resolve("effects").toString()));
      replicas.add(replica);
      return replica;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  final List<String> effects() {
    return Shop.effectsIn(folder.resolve("effects"));
  }

  final Jvm.Result operator(Store store, String... arguments) throws Exception {
    return commandLine(Jvm.on(Jdk.current()).env("HOLDFIRE_LEDGER", store.location()), arguments);
  }

  static Jvm.Result commandLine(Jvm jvm, String... arguments) throws Exception {
    Stream<String> command = Stream.of(LEASE, "-jar", Jvm.AGENT.toString(), "ledger");
    return jvm.launch(Stream.concat(command, Stream.of(arguments)).toArray(String[]::new));
  }

  /** Reaches the ledger through the process that has it open. */
  static Jvm.Result operator(Replica process, String... arguments) throws Exception {
    Stream<String> pid = Stream.of("--pid", Long.toString(process.pid()));
    return commandLine(
        Jvm.on(Jdk.current()), Stream.concat(Stream.of(arguments), pid).toArray(String[]::new));
  }

  static String idIn(String refusal) {
    return refusal.replaceFirst(".*invocation ([0-9a-f-]{36}).*", "$1");
  }

  static String orderBy(Replica replica, String key) {
    return new Shop.Order(key, replica.pid()).toString();
  }
}
