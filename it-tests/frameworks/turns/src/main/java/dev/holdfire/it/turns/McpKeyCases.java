package dev.holdfire.it.turns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.holdfire.IdempotencyKey;
import dev.holdfire.Incidental;
import dev.holdfire.Invocation;
import dev.holdfire.Mutating;
import dev.holdfire.it.harness.Fork;
import dev.holdfire.it.harness.ForkedTest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What every MCP client must do when the body of an idempotent tool calls it. */
public abstract class McpKeyCases implements AutoCloseable {
  private final String title = Fork.unique();
  private final McpDesk server = new McpDesk();
  private final List<String> ids = new ArrayList<>();

  /** Lists the server's tools in a new client, calls one, and returns the text of its result. */
  protected abstract String call(McpDesk server, String tool, String title);

  @Mutating(idempotent = true)
  String delegate(@IdempotencyKey String key, @Incidental Supplier<String> body) {
    ids.add(Invocation.current().id().toString());
    return body.get();
  }

  /** Some clients throw for an error result, and a tool may turn anything into text. */
  private String swallowing(McpDesk desk, String tool, String title) {
    try {
      return call(desk, tool, title);
    } catch (RuntimeException error) {
      return "failed";
    }
  }

  @Override
  public void close() {
    server.close();
  }

  @ForkedTest
  void everyAttemptSendsTheSameKeysToWhicheverServer() {
    try (McpDesk fresh = new McpDesk()) {
      for (McpDesk desk : List.of(server, server, fresh)) {
        delegate(
            title,
            () ->
                call(desk, "read", title)
                    + call(desk, "write", title)
                    + swallowing(desk, "write", title + McpDesk.DROPPED));
      }

      List<String> keys = fresh.meta(McpDesk.KEY);
      assertThat(keys).hasSize(3).doesNotHaveDuplicates().first().isNull();
      assertThat(server.meta(McpDesk.KEY).subList(0, 3)).isEqualTo(keys);
      assertThat(server.meta(McpDesk.KEY).subList(3, 6)).isEqualTo(keys);
      assertThat(fresh.meta(McpDesk.INVOCATION)).containsExactly(null, ids.get(0), ids.get(0));
    }
  }

  @ForkedTest
  void aCallThatIsStillRunningOrWasTurnedAwayIsAskedForAgain() {
    for (String fate :
        List.of(McpDesk.BUSY, McpDesk.firstAnswered(429), McpDesk.firstAnswered(-32602))) {
      Supplier<String> body = () -> swallowing(server, "write", title + fate);
      assertThat(delegate(title + fate, body)).as(fate).isNotEqualTo("accepted");
      assertThat(delegate(title + fate, body)).as(fate).isEqualTo("accepted");
      assertThat(delegate(title + fate, body)).as(fate).isEqualTo("accepted");
    }
    assertThat(server.calls()).isEqualTo(6);
    assertThat(server.meta(McpDesk.KEY).stream().distinct()).hasSize(3);
  }

  @ForkedTest
  void aLoopInTheBodyRepeatsAFailedCallWithItsKey() {
    String asked = title + McpDesk.firstAnswered(503);
    Supplier<String> body =
        () -> {
          if (swallowing(server, "write", asked).equals("failed")) {
            call(server, "write", asked);
          }
          call(server, "write", asked);
          throw new IllegalStateException("A later step failed");
        };
    for (int attempt = 1; attempt <= 2; attempt++) {
      assertThat(catchThrowable(() -> delegate(title, body))).hasMessage("A later step failed");
    }

    List<String> keys = server.meta(McpDesk.KEY);
    String first = keys.get(0);
    String second = keys.get(2);
    assertThat(second).isNotEqualTo(first);
    assertThat(keys).containsExactly(first, first, second, first, second);
  }

  @ForkedTest(settings = McpDesk.KNOWING_ITS_ERRORS)
  void aToolWithSettingsOfItsOwnTakesTheKeyAndIsStillHeld() {
    Supplier<String> body = () -> call(server, "write", title + McpDesk.DROPPED);
    assertThat(catchThrowable(() -> delegate(title, body))).isNotNull();
    assertThat(catchThrowable(() -> delegate(title, body))).hasMessageContaining("not run again");

    assertThat(server.meta(McpDesk.KEY)).singleElement().isNotNull();
  }

  @ForkedTest
  void aWriteOutsideAnIdempotentToolSendsNeitherKeyNorId() {
    call(server, "write", title);

    assertThat(server.meta(McpDesk.KEY)).singleElement().isNull();
    assertThat(server.meta(McpDesk.INVOCATION)).singleElement().isNull();
  }
}
