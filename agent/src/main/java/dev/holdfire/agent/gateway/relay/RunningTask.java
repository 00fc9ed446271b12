package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.engine.turn.RelayedCall;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.util.function.Consumer;

/** Follows one task to its end. It asks the server itself whenever the host has not for a while. */
final class RunningTask {
  private static final Duration BETWEEN_POLLS = Duration.ofSeconds(3);
  private static final Duration PATIENCE = Duration.ofSeconds(20);
  private static final int MAX_FAILED_POLLS = 10;

  private final String id;
  private final ToolCall call;
  private final RelayedCall attempt;
  private final Consumer<RunningTask> forget;
  private Runnable stopPolling = () -> {};
  private int failedPolls;
  private boolean isHeardOf;
  private boolean hasEnded;

  RunningTask(String id, ToolCall call, RelayedCall attempt, Consumer<RunningTask> forget) {
    this.id = id;
    this.call = call;
    this.attempt = attempt;
    this.forget = forget;
  }

  void begin() {
    pollAfter(BETWEEN_POLLS, Tasks.GET);
  }

  boolean isKnownToHost() {
    return call.isHeeded();
  }

  /** The server has described the task. Only the stateless revision includes its result in that. */
  synchronized void changed(RawJson task, boolean isHeard) {
    String status = task.get("status").asText();
    if (status == null) {
      return;
    }
    failedPolls = 0;
    boolean isOver = status.equals("completed") || status.equals("failed");
    if (status.equals("cancelled")) {
      giveUp();
    } else if (isOver && (task.get("result").isObject() || call.request.isStateless())) {
      end(task.get("result"), task.get("error"), isHeard);
    } else if (isOver) {
      noteHearing(isHeard);
      pollAfter(Duration.ZERO, Tasks.RESULT);
    } else {
      pollAfter(BETWEEN_POLLS, Tasks.GET);
    }
  }

  /**
   * The server has given the result. An error there may be about the request, and proves nothing.
   */
  synchronized void ended(RawJson result, boolean isError, boolean isHeard) {
    end(isError ? RawJson.ABSENT : result, RawJson.ABSENT, isHeard);
  }

  synchronized void giveUp() {
    end(RawJson.ABSENT, RawJson.ABSENT, false);
  }

  private void end(RawJson result, RawJson error, boolean isHeard) {
    noteHearing(isHeard);
    if (hasEnded) {
      return;
    }
    hasEnded = true;
    stopPolling.run();
    if (!isHeardOf) {
      attempt.unheard();
    }
    boolean isSuccess = false;
    if (result.isObject() || error.isObject()) {
      isSuccess = Results.report(attempt, result, error);
    } else {
      attempt.lost();
    }
    call.done(isSuccess);
    // The host may yet ask, and so hear of it.
    Threads.after(
        isSuccess && !isHeardOf ? attempt.lateAnswers() : Duration.ZERO, () -> forget.accept(this));
  }

  private void noteHearing(boolean isHeard) {
    if (isHeard && !isHeardOf) {
      isHeardOf = true;
      attempt.heard();
    }
  }

  private synchronized void pollAfter(Duration delay, String method) {
    stopPolling.run();
    if (!hasEnded) {
      stopPolling = Threads.after(delay, () -> poll(method));
    }
  }

  /** The answer reaches this object as any other does, through {@link Tasks}. */
  private void poll(String method) {
    Message answer =
        call.relay.own.askServer(
            call, method, RawJson.object(Tasks.ID, RawJson.string(id)), PATIENCE);
    if (answer == null || answer.result().get("status").asText() == null) {
      pollFailed(method);
    }
  }

  private synchronized void pollFailed(String method) {
    if (++failedPolls >= MAX_FAILED_POLLS) {
      giveUp();
    } else {
      pollAfter(BETWEEN_POLLS, method);
    }
  }
}
