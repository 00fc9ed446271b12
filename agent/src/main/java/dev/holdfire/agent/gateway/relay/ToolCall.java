package dev.holdfire.agent.gateway.relay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.model.Wire;
import dev.holdfire.agent.engine.served.Problem;
import dev.holdfire.agent.engine.turn.Doubt;
import dev.holdfire.agent.engine.turn.RelayedCall;
import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Headers;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Reply;
import dev.holdfire.agent.gateway.wire.Threads;
import dev.holdfire.agent.log.Log;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@code tools/call}. The engine says whether it is sent, and is told all that becomes of it. */
final class ToolCall extends Exchange {
  /** A call holds up the host's next message no longer than this. */
  private static final Duration IN_ORDER = Duration.ofSeconds(2);

  /**
   * A cancellation within this time of the answer has crossed it. Some hosts cancel requests whose
   * answers they have long used.
   */
  private static final Duration CROSSING = Duration.ofSeconds(2);

  private final Guarding guarding;
  private final Question question = new Question(this);
  private final CompletableFuture<Boolean> outOfTheWay = new CompletableFuture<>();
  private volatile Guarding.@Nullable Admitted admitted;
  private volatile boolean hasHostLeft;
  private volatile boolean isTask;
  private boolean isSent;
  private Instant givesUpAt = Instant.MAX;
  private Runnable stopTimer = () -> {};

  ToolCall(Relay relay, Message request, Headers headers, Reply reply) {
    super(relay, request, headers, reply);
    this.guarding = relay.guarding;
  }

  /** A read is decided at once. Anything else may wait, and so takes a thread of its own. */
  @Override
  void begin() {
    String tool = Catalog.nameIn(request);
    if (guarding.catalog.isUpToDate(tool) && isRead(guarding.catalog.known(request))) {
      decide();
    } else {
      Threads.run(this::decide);
      Threads.await(outOfTheWay, IN_ORDER);
    }
  }

  /** Lets the host's next messages pass, since this call has to wait for one of the two sides. */
  void stepAside() {
    outOfTheWay.complete(true);
  }

  boolean looksLike(ToolCall other) {
    RawJson own = request.params();
    RawJson theirs = other.request.params();
    return own.get("name").isWrittenAs(theirs.get("name"))
        && own.get("arguments").isWrittenAs(theirs.get("arguments"));
  }

  /** Whether its host still means to hear of it. */
  boolean isHeeded() {
    return !isCancelled() && !hasHostLeft;
  }

  @Override
  boolean isOpenWrite() {
    Guarding.Admitted known = admitted;
    return known != null && known.attempt().isWrite() && known.attempt().isRunning() && !isTask;
  }

  @Override
  boolean isOnlyForItsHost() {
    Guarding.Admitted known = admitted;
    return known != null && !known.attempt().isWrite();
  }

  @Override
  void answered(Message answer, Reply via) {
    Guarding.Admitted known = admitted;
    if (known == null) {
      super.answered(answer, via);
      return;
    }
    RelayedCall attempt = known.attempt();
    String task = attempt.isWrite() ? Results.taskOf(answer.result()) : null;
    boolean isSuccess = false;
    if (task == null) {
      isSuccess = Results.report(attempt, answer.result(), answer.error());
      done(isSuccess);
    } else if (!isTask) {
      isTask = true;
      relay.tasks.follow(task, this, attempt);
    }
    tell(answer, via, attempt.isWrite() && (isSuccess || isTask));
  }

  @Override
  void failed(Failure failure) {
    Guarding.Admitted known = admitted;
    Message error = failure.toError(request.id());
    if (known == null) {
      question.withdraw();
      guarding.left(this);
      super.failed(failure);
      return;
    }
    RelayedCall attempt = known.attempt();
    switch (failure.kind()) {
      case NEVER_SENT -> attempt.neverSent();
      case TURNED_AWAY ->
          attempt.turnedAway(
              failure.head() == null ? null : failure.head().headers().get(Wire.REFUSAL));
      case LOST -> attempt.lost();
      case ELSEWHERE -> giveUpAfter(attempt.streamEnded(), attempt);
    }
    if (failure.kind() != Failure.Kind.ELSEWHERE) {
      done(false);
      after(Duration.ZERO, () -> relay.forget(this));
    }
    String text =
        attempt.textForModel(requireNonNullElse(error.error().get("message").asText(), ""));
    tellOf(failure, error.with(List.of("error", "message"), RawJson.string(text)));
  }

  @Override
  boolean cancel() {
    Guarding.Admitted known;
    boolean wasSent;
    synchronized (this) {
      if (isCancelled()) {
        return false;
      }
      markCancelled();
      known = admitted;
      wasSent = isSent;
    }
    question.withdraw();
    if (known != null) {
      RelayedCall attempt = known.attempt();
      boolean isKept = guarding.options.finishesWrites() && attempt.mayBeKeptGoing();
      Duration patience = attempt.cancelled(!isKept);
      if (!isAnswered()) {
        giveUpAfter(patience, attempt);
      }
      return wasSent && !isKept;
    }
    return false;
  }

  @Override
  void hostLeft() {
    if (!isAwaited()) {
      return;
    }
    Guarding.Admitted known;
    synchronized (this) {
      hasHostLeft = true;
      known = admitted;
    }
    question.withdraw();
    if (known != null) {
      giveUpAfter(known.attempt().callerLeft(), known.attempt());
    }
  }

  /** The engine knows its outcome, or has given up on it. */
  void done(boolean isSuccess) {
    guarding.left(this);
    Guarding.Admitted known = admitted;
    if (known != null) {
      known.endRequest(isSuccess);
    }
  }

  private boolean isRead(Catalog.Listed listed) {
    return guarding.kindOf(Catalog.nameIn(request), listed) == Tool.Kind.READ_ONLY;
  }

  private void decide() {
    try {
      Catalog.Listed listed = guarding.catalog.find(Catalog.nameIn(request), this);
      List<ToolCall> twins = isRead(listed) ? List.of() : guarding.entered(this);
      if (!twins.isEmpty()) {
        stepAside();
      }
      Guarding.Admitted decided = guarding.admit(this, listed, twins);
      Doubt doubt = question.isPossible() ? decided.attempt().doubt() : null;
      if (doubt != null && question.needsRound(doubt)) {
        conclude(decided, Message.result(request.id(), question.asResult(doubt)));
        return;
      }
      if (doubt != null) {
        stepAside();
        Boolean happened = question.ask(doubt);
        if (happened != null) {
          doubt.settleByPerson(happened);
          decided.endRequest(false);
          decided = guarding.admit(this, listed, twins);
        }
      }
      carryOut(decided, twins);
    } catch (RuntimeException | Error fault) {
      Log.fault("A tool call could not be checked", fault);
      failed(Failure.lost("Holdfire had an internal fault"));
    } finally {
      stepAside();
    }
  }

  private void carryOut(Guarding.Admitted decided, List<ToolCall> twins) {
    RelayedCall attempt = decided.attempt();
    RuntimeException refusal = attempt.refusal();
    String replay = attempt.replay();
    if (refusal != null) {
      twins.forEach(twin -> twin.wasRepeated(attempt));
      conclude(decided, refusalOf(refusal));
    } else if (replay != null) {
      RawJson result = RawJson.literal(replay);
      conclude(
          decided,
          Results.answering(
              request, Tasks.isAskedFor(request) ? relay.tasks.completed(result) : result));
    } else if (takeForSending(decided)) {
      forward(withIds(Question.withoutAnswer(request), attempt));
    } else {
      attempt.withdraw();
      decided.endRequest(false);
      done(false);
      relay.forget(this);
      reply.end();
    }
  }

  /**
   * False if it was cancelled or has failed while the engine decided, so that it need not be sent
   * at all.
   */
  private synchronized boolean takeForSending(Guarding.Admitted decided) {
    isSent = isAwaited();
    if (isSent) {
      admitted = decided;
      if (hasHostLeft) {
        giveUpAfter(decided.attempt().callerLeft(), decided.attempt());
      }
    }
    return isSent;
  }

  private void wasRepeated(RelayedCall refused) {
    Guarding.Admitted known = admitted;
    if (known != null && known.attempt().isRepeatedBy(refused) && isAwaited()) {
      giveUpAfter(known.attempt().wasRepeated(), known.attempt());
    }
  }

  private static Message withIds(Message request, RelayedCall attempt) {
    Message sent = request;
    for (Map.Entry<List<String>, String> addition : attempt.additions().entrySet()) {
      List<String> path = Stream.concat(Stream.of("params"), addition.getKey().stream()).toList();
      sent = sent.with(path, RawJson.string(addition.getValue()));
    }
    return sent;
  }

  /** A host that expects a task handle would not show a tool error, and a bad key is no tool's. */
  private Message refusalOf(RuntimeException refusal) {
    String text = String.valueOf(refusal.getMessage());
    Problem problem = guarding.problemOf(refusal);
    boolean isBadRequest = problem != null && problem.status() == 400;
    if (isBadRequest || Tasks.isAskedFor(request)) {
      return Message.error(
          request.id(), isBadRequest ? Message.INVALID_PARAMS : Message.INTERNAL_ERROR, text);
    }
    RawJson result = Results.error(text);
    return Results.answering(
        request,
        problem == null
            ? result
            : result.with(List.of("_meta", Wire.META_REFUSAL), RawJson.string(problem.refusal())));
  }

  /** Answers in place of the server. */
  private void conclude(Guarding.Admitted decided, Message answer) {
    boolean isReplay = decided.attempt().replay() != null;
    admitted = decided;
    done(isReplay);
    tell(answer, reply, isReplay);
    reply.end();
  }

  /**
   * A success stays known for a while, in case a cancellation crosses it or its stream is resumed.
   */
  private void tell(Message answer, Reply via, boolean isWritesSuccess) {
    if (!isWritesSuccess) {
      after(Duration.ZERO, () -> relay.forget(this));
      deliver(answer, via);
      return;
    }
    RelayedCall attempt = requireNonNull(admitted).attempt();
    boolean isHeard = deliver(answer, via) && !isCancelled() && (!hasHostLeft || via != reply);
    if (!isHeard) {
      attempt.unheard();
    } else if (!isTask) {
      attempt.heard();
    }
    after(isHeard ? CROSSING : attempt.lateAnswers(), () -> relay.forget(this));
  }

  /** A write's answer is recorded even after that, for as long as the engine has a use for it. */
  private synchronized void giveUpAfter(Duration patience, RelayedCall attempt) {
    Runnable giveUp =
        () -> {
          attempt.lost();
          done(false);
          after(
              attempt.lateAnswers(),
              () -> {
                relay.forget(this);
                closeStream();
              });
        };
    Instant time = Instant.now().plus(patience);
    if (!isAnswered() && time.isBefore(givesUpAt)) {
      givesUpAt = time;
      after(patience, giveUp);
    }
  }

  /** A call has one timer, and this replaces what that was to do. */
  private synchronized void after(Duration delay, Runnable work) {
    stopTimer.run();
    stopTimer = delay.isZero() ? () -> {} : Threads.after(delay, work);
    if (delay.isZero()) {
      work.run();
    }
  }
}
