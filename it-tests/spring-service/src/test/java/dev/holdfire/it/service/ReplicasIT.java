package dev.holdfire.it.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfire.it.harness.Collector;
import dev.holdfire.it.harness.Exported;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.NeedsPostgres;
import dev.holdfire.it.harness.Received;
import dev.holdfire.it.harness.Reply;
import dev.holdfire.it.harness.ScriptedServer;
import dev.holdfire.it.harness.Waits;
import dev.holdfire.it.servers.Servers;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two replicas of a Boot service under both agents, with one ledger, database and broker. */
@Tag("slow")
@NeedsPostgres
@ExtendWith({Servers.WithDatabase.class, Servers.WithBroker.class})
class ReplicasIT {
  private static final String OPENTELEMETRY = "-javaagent:target/opentelemetry-javaagent.jar";

  private final ScriptedServer partners = new ScriptedServer();
  private final Map<String, Reply> once = new ConcurrentHashMap<>();
  private final Map<String, Replica> replicas = new HashMap<>();
  private final AtomicInteger receipts = new AtomicInteger();

  @Test
  void nothingIsDoneTwiceLeftOutOrWronglyRefused() throws Exception {
    try (partners;
        Collector collector = new Collector();
        KafkaProducer<String, String> kafka =
            new KafkaProducer<>(
                Map.of("bootstrap.servers", Servers.brokerAddress()),
                new StringSerializer(),
                new StringSerializer())) {
      partners.always(this::answer);
      String ledger = Servers.postgres().newDatabase();
      Replica one = start("one", collector, ledger);
      Replica two = start("two", collector, ledger);

      lostResponse(one, two);
      failedCommit(one, two);
      redelivery(kafka);
      spansTellTheStory(collector);
      killedReplica(kafka);

      assertThat(writes())
          .containsExactly(
              "/charge/lost",
              "/charge/lost",
              "/email/flaky",
              "/email/flaky",
              "/email/stuck",
              "/charge/cut-off",
              "/charge/cut-off");
      assertThat(one.log() + two.log())
          .doesNotContain("not protected", "holdfire ERROR", "scope-from");
    } finally {
      for (Replica replica : replicas.values()) {
        replica.close();
      }
    }
  }

  /** One tenant's timeout holds on both replicas, and does not touch the other tenant. */
  private void lostResponse(Replica one, Replica two) {
    once.put("/charge/lost", Reply.DROP);

    assertThat(one.post("acme", "/charge/lost")).startsWith("failed");
    assertThat(two.post("acme", "/charge/lost")).startsWith("refused");
    assertThat(writes()).hasSize(1);
    assertThat(one.post("globex", "/charge/lost")).startsWith("receipt");
  }

  private void failedCommit(Replica one, Replica two) {
    String ofGlobex = two.post("globex", "/book/trip/window");

    assertThat(one.post("acme", "/book/trip/window")).startsWith("failed").contains("seats");
    String ofAcme = two.post("acme", "/book/trip/aisle");

    assertThat(ofAcme).startsWith("booked").isNotEqualTo(ofGlobex);
    assertThat(one.post("acme", "/book/trip/aisle")).isEqualTo(ofAcme);
    assertThat(one.post("globex", "/book/trip/window")).isEqualTo(ofGlobex);
    String ids =
        Servers.postgres()
            .sql(Servers.databaseUrl(), "select 'booked ' || id from orders where name = 'trip'");
    assertThat(ids.lines()).containsExactlyInAnyOrder(ofGlobex, ofAcme);
  }

  /** The first of two equal records fails after its email. */
  private void redelivery(KafkaProducer<String, String> kafka) throws Exception {
    once.put("/track/flaky", Reply.status(500));

    kafka.send(new ProducerRecord<>("shipments", "acme", "flaky")).get();
    kafka.send(new ProducerRecord<>("shipments", "acme", "flaky")).get();

    Waits.until(() -> paths("/track/flaky").stream().distinct().count() == 2);
    List<String> tracked = paths("/track/flaky");
    assertThat(tracked.get(1)).isEqualTo(tracked.get(0));
  }

  private void spansTellTheStory(Collector collector) {
    Waits.until(
        () -> attempts(collector, "book").size() == 5 && attempts(collector, "charge").size() == 3);

    assertThat(attempts(collector, "book"))
        .extracting(span -> span.holdfire("decision") + " " + span.holdfire("outcome"))
        .containsExactly(
            "ran applied",
            "ran not_applied",
            "ran applied",
            "replayed applied",
            "replayed applied");
    List<Exported> charges = attempts(collector, "charge");
    assertThat(charges.get(1).id())
        .isEqualTo(charges.get(0).id())
        .isNotEqualTo(charges.get(2).id());
    assertThat(charges).noneMatch(span -> span.span().getParentSpanId().isEmpty());
  }

  /** It dies after an email, before that record's offset is committed, and during a charge. */
  private void killedReplica(KafkaProducer<String, String> kafka) throws Exception {
    once.put("/track/stuck", Reply.SILENCE);
    once.put("/charge/cut-off", Reply.SILENCE);
    kafka.send(new ProducerRecord<>("shipments", "acme", "stuck")).get();
    Waits.until(() -> paths("/track/stuck").size() == 1);
    String name = requests("/track/stuck").get(0).header("Replica");
    Replica victim = replicas.get(name);
    Replica survivor = replicas.get(name.equals("one") ? "two" : "one");
    CompletableFuture<String> cutOff = victim.postLater("acme", "/charge/cut-off");
    Waits.until(() -> paths("/charge/cut-off").size() == 1);

    victim.close();

    assertThatThrownBy(cutOff::join).hasCauseInstanceOf(IOException.class);
    Waits.until(() -> paths("/track/stuck").size() == 2);
    assertThat(paths("/track/stuck").get(1)).isEqualTo(paths("/track/stuck").get(0));
    Waits.until(() -> !survivor.post("acme", "/charge/cut-off").contains("still running"));
    assertThat(survivor.post("acme", "/charge/cut-off")).startsWith("refused");
    assertThat(survivor.post("globex", "/charge/cut-off")).startsWith("receipt");
  }

  private Replica start(String name, Collector collector, String ledger) throws IOException {
    Jvm jvm =
        collector
            .exporting(Jdk.current())
            .env("OTEL_LOGS_EXPORTER", "none")
            .env("OTEL_METRICS_EXPORTER", "none")
            .env("OTEL_BSP_SCHEDULE_DELAY", "100")
            .options(OPENTELEMETRY, "-Dholdfire.lease=4s")
            .withAgent("scope-from=mdc:tenant,ledger=" + ledger);
    Replica replica = new Replica(jvm, name, partners.url(""));
    replicas.put(name, replica);
    return replica;
  }

  private Reply answer(Received request) {
    Reply fault = once.remove(request.target().replaceFirst("/receipt-\\d+$", ""));
    return fault != null ? fault : Reply.OK.body("receipt-" + receipts.incrementAndGet());
  }

  private List<String> writes() {
    return partners.requests().stream()
        .filter(request -> request.method().equals("POST"))
        .map(Received::target)
        .toList();
  }

  private List<Received> requests(String prefix) {
    return partners.requests().stream().filter(each -> each.target().startsWith(prefix)).toList();
  }

  private List<String> paths(String prefix) {
    return requests(prefix).stream().map(Received::target).toList();
  }

  private static List<Exported> attempts(Collector collector, String tool) {
    return collector.spans().stream()
        .filter(span -> span.name().equals("execute_tool " + tool))
        .toList();
  }
}
