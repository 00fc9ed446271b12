package dev.holdfire.agent.integration.framework;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.turn.NamedTool;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An attempt at a {@link NamedTool} whose work is subscribed to, and whose end is reported by hand.
 */
public final class LaterAttempt {
  private final NamedTool tool;
  private final @Nullable Entered entered;
  private final @Nullable Frame outside = Frames.capture();
  private final CompletableFuture<@Nullable Object> end = new CompletableFuture<>();

  /** The tool must be described as returning a future. */
  public LaterAttempt(NamedTool tool, @Nullable Object json, @Nullable Object context) {
    this.tool = tool;
    this.entered = tool.enter(json, context);
    if (entered instanceof Call call) {
      tool.exit(call, end, null);
    }
  }

  /**
   * The replayed result or the refusal, in a future that is complete. Null if the work is to run.
   */
  public @Nullable CompletableFuture<?> answer() {
    return entered instanceof Entered.Answer answer ? (CompletableFuture<?>) answer.value() : null;
  }

  /** In which the work must run. */
  public @Nullable Frame frame() {
    return entered instanceof Call call ? call : outside;
  }

  /** For an MCP client, whose tool runs on the server. */
  public McpCall sendToServer() {
    return new McpCall(tool, entered, frame());
  }

  /** The result is an MCP error with this text. */
  public void returnedError(Object result, String text) {
    if (entered instanceof Call call) {
      tool.failedWithText(call, text);
    }
    end.complete(result);
  }

  public void returned(@Nullable Object result) {
    end.complete(result);
  }

  public void failed(Throwable error) {
    end.completeExceptionally(error);
  }

  public void lost(Throwable error) {
    if (entered instanceof Call call) {
      NamedTool.lost(call, error);
    }
    failed(error);
  }

  public void cancelled() {
    end.cancel(false);
  }

  /** The tool was not reached, or asks for input first and will be called again. */
  public void didNotBegin() {
    if (entered instanceof Call call) {
      tool.withdraw(call);
    }
    end.complete(null);
  }
}
