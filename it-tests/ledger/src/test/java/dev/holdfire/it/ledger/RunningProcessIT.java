package dev.holdfire.it.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfire.it.harness.Jdk;
import dev.holdfire.it.harness.Jvm;
import dev.holdfire.it.harness.OnEachJdk;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code ledger --pid}, on the memory ledger of a process that has no setting for it. */
class RunningProcessIT extends FleetCase {

  @OnEachJdk
  void aDoubtIsFoundAndSettledWithoutAnAttachOrAWarning(Jdk jdk) throws Exception {
    Replica app = launch(jvm(jdk).options("-XX:+DisableAttachMechanism").withAgent());
    app.ask("note \u001b[2Jacme lose");
    String id = idIn(app.ask("note \u001b[2Jacme"));
    app.awaitLog("refused");
    String logBefore = app.log();

    assertThat(operator(app, "list").succeeded().out())
        .containsPattern(id + " +note +unknown .* scope=.u001b.2Jacme");
    operator(app, "resolve", id, "applied", "--by", "on-call").succeeded();
    assertThat(app.log().substring(logBefore.length())).doesNotContainIgnoringCase("warn");
    assertThat(app.ask("note \u001b[2Jacme")).contains("already applied");
    operator(app, "resolve", id, "not-applied", "--amend").succeeded();

    assertThat(app.ask("note \u001b[2Jacme")).isEqualTo("done");
    assertThat(effects()).containsExactly("note", "note");
    app.awaitLog("was resolved as APPLIED by on-call");
    try (Stream<Path> left = Files.list(Path.of("/tmp"))) {
      assertThat(left).noneMatch(file -> file.toString().contains(".holdfire_" + app.pid() + "_"));
    }
  }

  @Test
  @Tag("slow")
  void aRecordNamesTheLostRequestAndNoSecret() throws Exception {
    Replica app = launch(jvm().withAgent());
    try (ServerSocket hangsUp = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String host = "127.0.0.1:" + hangsUp.getLocalPort();
      String command = "notify http://" + host + "/hooks/Zm9vYmFyc2VjcmV0OTk/send?key=secret";
      app.tell(command);
      try (Socket request = hangsUp.accept()) {
        assertThat(request.getInputStream().read()).isEqualTo('P');
      }
      app.answer();

      String shown = operator(app, "show", idIn(app.ask(command)), "--json").succeeded().out();

      JsonNode call = new ObjectMapper().readTree(shown);
      assertThat(call.get("lostRequest").asText()).isEqualTo("POST " + host + "/hooks/***/send");
      assertThat(call.get("reason").asText()).isEqualTo("lost_answer");
      assertThat(shown).doesNotContain("secret", "Zm9v");
    }
  }

  @Test
  @Tag(SLOW)
  void commandsThatAskAtOnceEachGetTheirOwnAnswer() throws Exception {
    Replica app = launch(jvm().withAgent());
    app.ask("mail one lose");
    app.ask("order two lose");
    FutureTask<Jvm.Result> other = new FutureTask<>(() -> operator(app, "list", "--tool", "mail"));
    new Thread(other).start();

    Jvm.Result orders = operator(app, "list", "--tool", "order");

    assertThat(orders.succeeded().out()).contains(" order ").doesNotContain(" mail ");
    assertThat(other.get().succeeded().out()).contains(" mail ").doesNotContain(" order ");
  }

  @Test
  @Tag(SLOW)
  void aProcessWithoutALedgerIsNamedAndLeftAlone() throws Exception {
    Replica bare = launch(jvm());
    bare.ask("read");

    assertThat(operator(bare, "list").err().lines())
        .containsExactly("holdfire: Holdfire is not running in process " + bare.pid() + ".");
    assertThat(operator(bare, "list", "--ledger", "memory").err()).contains("Leave out --ledger");
    assertThat(bare.ask("mail hello")).isEqualTo("mail 1");
    assertThat(bare.log()).isEmpty();
    bare.kill();
    assertThat(operator(bare, "list").err()).contains("No process has the id " + bare.pid());
  }
}
