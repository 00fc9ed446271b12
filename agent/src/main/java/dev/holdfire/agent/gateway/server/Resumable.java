package dev.holdfire.agent.gateway.server;

import dev.holdfire.agent.gateway.wire.Failure;
import dev.holdfire.agent.gateway.wire.Head;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.Receiver;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Notes, of a stream that passes through it, the event from which that stream can be resumed. */
class Resumable implements Receiver {
  private static final Duration DEFAULT_PAUSE = Duration.ofSeconds(1);

  private final Receiver next;
  private volatile @Nullable String lastEvent;
  private volatile Duration pause = DEFAULT_PAUSE;
  private volatile boolean isAnswered;

  Resumable(Receiver next) {
    this.next = next;
  }

  @Override
  public void head(Head head) {
    next.head(head);
  }

  @Override
  public void message(Message message) {
    note(message.toEvent());
    isAnswered |= message.isAnswer() || message.json().isArray();
    next.message(message);
  }

  @Override
  public void event(byte[] raw) {
    note(raw);
    next.event(raw);
  }

  /** Leaves it to the host to resume the stream. */
  @Override
  public void ended(@Nullable Failure failure) {
    next.ended(
        canBeResumed()
            ? Failure.of(Failure.Kind.ELSEWHERE, "the server closed the stream")
            : failure);
  }

  final boolean canBeResumed() {
    return lastEvent != null && !isAnswered;
  }

  final @Nullable String lastEvent() {
    return lastEvent;
  }

  /** How long the server wants a client to wait before it resumes. */
  final Duration pause() {
    return pause;
  }

  private void note(byte[] event) {
    String id = Events.field(event, "id");
    String retry = Events.field(event, "retry");
    lastEvent = id == null ? lastEvent : id;
    if (retry != null && retry.matches("\\d{1,9}")) {
      pause = Duration.ofMillis(Long.parseLong(retry));
    }
  }
}
