package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.frame.Callers;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.Serving;
import dev.holdfire.agent.ledger.Particulars;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a call's record says about whose it is. */
class ParticularsTest {
  private final Bench bench = new Bench("");
  private final Tool write = bench.tool(Tool.Kind.MUTATING).build();

  @Test
  void aPlainCallInMemoryCarriesNothing() {
    bench.call(write, Bench.FAILS, "a secret");

    assertThat(whose()).isSameAs(Particulars.NONE);
  }

  @Test
  void theUserAndTheConversationAreNamed() {
    inside(
        Callers.signedIn(null, () -> "alice"),
        () ->
            bench.ask(bench.engine.agents().turn("chat-7").response(null), write, Bench.FAILS, 1));

    assertThat(whose())
        .extracting(Particulars::scope, Particulars::user, Particulars::conversation)
        .containsExactly(null, "alice", "chat-7");
  }

  @Test
  void anAttemptWithNoUserLeavesTheDoubtWithItsUser() {
    Tool safe = bench.tool(Tool.Kind.IDEMPOTENT).build();
    inside(Callers.signedIn(null, () -> "alice"), () -> bench.call(safe, Bench.FAILS, 1));

    assertThat(bench.call(safe, Bench.FAILS, 1)).isEqualTo(Decision.RUN_AGAIN);

    assertThat(whose().user()).isEqualTo("alice");
  }

  @Test
  void aLongScopeIsCut() {
    Runnable close = bench.engine.scope("t".repeat(1_000_000));
    bench.call(write, Bench.FAILS, 1);
    close.run();

    assertThat(whose().scope()).isEqualTo("t".repeat(200) + "...");
  }

  @Test
  void theCallersInvocationIsNamed() {
    String id = UUID.randomUUID().toString();
    Map<String, String> headers = Map.of(Serving.INVOCATION_HEADER, id, Serving.KEY_HEADER, "k");
    Incoming request =
        new Incoming() {
          @Override
          public String method() {
            return "POST";
          }

          @Override
          public String path() {
            return "/orders";
          }

          @Override
          public List<String> header(String name) {
            return Stream.ofNullable(headers.get(name)).toList();
          }

          @Override
          public Set<String> headerNames() {
            return headers.keySet();
          }
        };

    inside(
        bench.engine.serving().beginHttp(request).frame(), () -> bench.call(write, Bench.FAILS, 1));

    assertThat(whose().callerInvocation()).isEqualTo(id);
  }

  private static void inside(Frame frame, Runnable work) {
    Frame displaced = Frames.resume(frame);
    try {
      work.run();
    } finally {
      Frames.restore(displaced);
    }
  }

  private Particulars whose() {
    return bench.ledger.records().find(bench.last().id()).particulars();
  }
}
