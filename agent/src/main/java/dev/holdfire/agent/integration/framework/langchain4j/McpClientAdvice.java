package dev.holdfire.agent.integration.framework.langchain4j;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.holdfire.Outcome;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.engine.turn.NamedTool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.framework.McpCall;
import dev.holdfire.agent.integration.framework.McpHints;
import dev.holdfire.agent.weave.hook.VersionSpecific;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.exception.ToolArgumentsException;
import dev.langchain4j.exception.ToolExecutionException;
import dev.langchain4j.mcp.client.McpCallContext;
import dev.langchain4j.mcp.client.transport.McpTransport;
import dev.langchain4j.mcp.protocol.McpClientRequest;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.Advice.AssignReturned;
import net.bytebuddy.implementation.bytecode.assign.Assigner.Typing;
import org.jspecify.annotations.Nullable;

/** One {@code tools/call}, from the entry of {@code executeTool} to its exit. */
final class McpClientAdvice<R> {
  private static final ThreadLocal<@Nullable McpClientAdvice<?>> CURRENT = new ThreadLocal<>();

  private final @Nullable McpClientAdvice<?> outer = CURRENT.get();
  private final ToolExecutionRequest request;
  private final ResultForm<R> form;
  private final NamedTool tool;
  private @Nullable Entered entered;
  private @Nullable McpCall sent;
  private @Nullable Frame displaced;
  private @Nullable Throwable loss;
  private boolean wasAnswered;

  private McpClientAdvice(Object client, ToolExecutionRequest request, ResultForm<R> form) {
    String server = McpListingAdvice.serverOf(client);
    Tool.Kind hinted = McpHints.of(client, server, request.name());
    this.request = request;
    this.form = form;
    this.tool =
        Installed.engine()
            .agents()
            .namedTool(
                NamedTool.Description.ofMcpClient(
                    request.name(), server, hinted, client, String.class, false));
  }

  /** Gives the call that runs, or a result in its place, or null inside another overload. */
  @Advice.OnMethodEnter(inline = false, skipOn = Optional.class)
  @SuppressWarnings("ReferenceEquality")
  static @Nullable Object enter(
      @Advice.This Object client,
      @Advice.Argument(0) ToolExecutionRequest request,
      @Advice.Origin("#r") String resultType) {
    McpClientAdvice<?> outer = CURRENT.get();
    if (outer != null && outer.request == request) {
      return null;
    }
    McpClientAdvice<?> call = new McpClientAdvice<>(client, request, formOf(resultType));
    if (!suppliesMeta(client)) {
      try {
        call.entered = call.tool.enter(request.arguments(), null);
      } catch (RuntimeException refusal) {
        // The client reports every error of a tool in this way.
        throw new ToolExecutionException(refusal);
      }
      if (call.entered instanceof Entered.Answer replay) {
        return Optional.of(call.form.of(String.valueOf(replay.value()), false));
      }
      call.beginSending(client);
    }
    CURRENT.set(call);
    return call;
  }

  /**
   * The application's {@code _meta} is known only when the request is ready to send. By then the
   * client's listeners have heard of the call, so a replay or a refusal takes the way of an answer.
   */
  static CompletableFuture<JsonNode> send(
      McpTransport transport, McpCallContext context, Object client) {
    McpClientAdvice<?> call = CURRENT.get();
    if (call != null
        && suppliesMeta(client)
        && context.message() instanceof McpClientRequest message) {
      try {
        call.entered =
            call.tool.enter(
                call.request.arguments(), NamedTool.meta(message.getParams().getMeta()));
      } catch (RuntimeException refusal) {
        return CompletableFuture.failedFuture(refusal);
      }
      if (call.entered instanceof Entered.Answer replay) {
        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        answer
            .putObject("result")
            .putArray("content")
            .addObject()
            .put("type", "text")
            .put("text", String.valueOf(replay.value()));
        return CompletableFuture.completedFuture(answer);
      }
      call.beginSending(client);
    }
    if (call != null
        && call.sent != null
        && context.message() instanceof McpClientRequest message) {
      Map<String, Object> meta = call.sent.meta(message.getParams().getMeta());
      if (meta != null) {
        message.getParams().setMeta(meta);
      }
    }
    return transport.executeOperationWithResponse(context);
  }

  /** Before 1.13 a request's parameters are a plain map, and the application has no _meta. */
  static final class Built {
    private Built() {}

    @Advice.OnMethodExit(inline = false)
    @SuppressWarnings("unchecked")
    static void exit(@Advice.This Object request) {
      if (Classes.readField(request, "params") instanceof Map<?, ?> parameters) {
        Map<String, Object> meta = McpCall.metaOfCurrent(null);
        if (meta != null) {
          ((Map<String, Object>) parameters).put("_meta", meta);
        }
      }
    }
  }

  /** Whatever ends the wait without an answer has lost it, unless the call was turned away. */
  static Object await(CompletableFuture<?> answer, long time, TimeUnit unit, Object client)
      throws ExecutionException, InterruptedException, TimeoutException {
    McpClientAdvice<?> running = CURRENT.get();
    try {
      Object message = answer.get(time, unit);
      if (running != null && message instanceof JsonNode json) {
        running.answered(json);
      }
      return message;
    } catch (ExecutionException | InterruptedException | TimeoutException error) {
      if (running != null) {
        running.failed(
            error instanceof ExecutionException && error.getCause() != null
                ? error.getCause()
                : error);
      }
      throw error;
    }
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  @AssignReturned.ToReturned(typing = Typing.DYNAMIC)
  static @Nullable Object exit(
      @Advice.Enter @Nullable Object entered,
      @Advice.Return @Nullable Object result,
      @Advice.Thrown @Nullable Throwable error) {
    if (entered instanceof McpClientAdvice<?> call) {
      CURRENT.set(call.outer);
      return call.ended(result, error);
    }
    return entered instanceof Optional<?> replayed ? replayed.orElseThrow() : result;
  }

  private void beginSending(Object client) {
    sent = new McpCall(tool, entered, Frames.current());
    displaced = Frames.resume(sent.frame());
    if (Objects.equals(Classes.readField(client, "closed"), true)) {
      sent.neverSent();
    }
  }

  private void answered(JsonNode message) {
    if (sent == null) {
      return;
    }
    JsonNode result = message.path("result");
    JsonNode error = message.path("error");
    if (result.path("isError").asBoolean()) {
      sent.returnedError(result.path("_meta").path(Wire.META_REFUSAL).textValue());
      if (entered instanceof Call call) {
        tool.failedWithText(
            call, String.join("\n", result.path("content").findValuesAsText("text")));
      }
    } else if (!result.isMissingNode()) {
      sent.succeeded();
    } else {
      sent.answeredWithError(
          McpAnswers.turnsAway(error.path("code").asInt(), error.path("message").asText()));
    }
    wasAnswered = true;
  }

  private void failed(Throwable error) {
    if (sent != null && !sent.failedHarmlessly(error) && entered instanceof Call call) {
      loss = error;
      NamedTool.lost(call, error);
    }
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object ended(@Nullable Object result, @Nullable Throwable error) {
    if (sent != null) {
      Frames.restore(displaced);
      sent.end();
    }
    if (entered instanceof Call call) {
      // With evidence, what the server has answered decides.
      boolean isDecided = wasAnswered && call.tool().evidence() != Settings.EvidenceMode.OFF;
      if (error instanceof ToolArgumentsException && !isDecided) {
        call.report(Outcome.NOT_APPLIED);
      }
      tool.exit(call, form.stored((R) result), loss != null ? loss : error);
    }
    // The stored text has been through the application's own extractor already.
    return entered instanceof Entered.Answer replay
        ? form.of(String.valueOf(replay.value()), false)
        : result;
  }

  private static boolean suppliesMeta(Object client) {
    return Classes.readField(client, McpMetaIntegration.SUPPLIER) != null;
  }

  @VersionSpecific
  private static ResultForm<?> formOf(String resultType) {
    return resultType.equals(String.class.getName())
        ? new ResultForm.Text()
        : new ResultForm.Structured();
  }
}
