package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.engine.turn.RelayedCall;
import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import dev.holdfire.agent.gateway.wire.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The tasks of a session that writes have become. A write is running until its task has ended. */
final class Tasks {
  static final String GET = "tasks/get";
  static final String RESULT = "tasks/result";
  static final String ID = "taskId";

  private static final Duration REPLAY_KEPT = Duration.ofMinutes(10);

  private final Map<String, RunningTask> followed = new ConcurrentHashMap<>();
  private final Map<String, Replayed> replayed = new ConcurrentHashMap<>();

  private record Replayed(RawJson task, RawJson result) {}

  /** In revision 2025-11-25 the host asks for a task, and then takes nothing but a handle. */
  static boolean isAskedFor(Message call) {
    return call.params().get("task").isObject() && !call.isStateless();
  }

  void follow(String id, ToolCall call, RelayedCall attempt) {
    RunningTask task = new RunningTask(id, call, attempt, ended -> followed.remove(id, ended));
    RunningTask displaced = followed.put(id, task);
    if (displaced != null) {
      displaced.giveUp();
    }
    task.begin();
  }

  /**
   * A stored result as the handle of a task that is complete. The gateway answers for that task.
   */
  RawJson completed(RawJson result) {
    RawJson id = OwnRequests.newId();
    RawJson now = RawJson.string(Instant.now().toString());
    RawJson task =
        RawJson.object(ID, id)
            .with("status", RawJson.string("completed"))
            .with("createdAt", now)
            .with("lastUpdatedAt", now)
            .with("ttl", RawJson.literal("" + REPLAY_KEPT.toMillis()));
    String key = Message.keyOf(id);
    List<String> related = List.of("_meta", Message.PROTOCOL + "related-task");
    replayed.put(key, new Replayed(task, result.with(related, RawJson.object(ID, id))));
    Threads.after(REPLAY_KEPT, () -> replayed.remove(key));
    return RawJson.object("task", task);
  }

  /** Null unless the request is about a task that {@link #completed} has made. */
  @Nullable Message answerLocally(Message request) {
    Replayed known =
        replayed.isEmpty() ? null : replayed.get(Message.keyOf(request.params().get(ID)));
    if (known == null || !(request.is(GET) || request.is(RESULT))) {
      return null;
    }
    return Message.result(request.id(), request.is(GET) ? known.task : known.result);
  }

  /** Reads an answer before it is passed on. It is heard if it goes to a host that waits for it. */
  void noteAnswer(Message request, Message answer, boolean isHeard) {
    RunningTask task = request.method().startsWith("tasks/") ? find(request.params()) : null;
    if (task == null) {
      return;
    }
    if (request.is(RESULT)) {
      task.ended(answer.result(), answer.error().isObject(), isHeard);
    } else if (request.is(GET)
        && Objects.equals(answer.error().get("code").asInteger(), Message.INVALID_PARAMS)) {
      task.giveUp();
    } else {
      task.changed(answer.result(), isHeard);
    }
  }

  void noteNotification(Message message) {
    RunningTask task =
        message.method().startsWith("notifications/tasks") ? find(message.params()) : null;
    if (task != null) {
      task.changed(message.params(), task.isKnownToHost());
    }
  }

  void giveUp() {
    followed.values().forEach(RunningTask::giveUp);
  }

  private @Nullable RunningTask find(RawJson params) {
    String id = params.get(ID).asText();
    return id == null ? null : followed.get(id);
  }
}
