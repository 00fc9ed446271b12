package dev.holdfire.agent.integration.framework.langchain4j.turn;

import dev.holdfire.agent.engine.turn.ToolDispatch;
import dev.holdfire.agent.engine.turn.Turn;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.integration.Installed;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One invocation of an AI service, which the framework's events and tool calls refer to by id. */
public final class ServiceTurn {
  /** The memory id of a method that has none. All callers share it, so it names no conversation. */
  private static final String NO_MEMORY_ID = "default";

  private static final WeakIdentityMap<UUID, ServiceTurn> BY_INVOCATION = new WeakIdentityMap<>();
  private static final WeakIdentityMap<Object, WeakReference<Object>> MEMORIES =
      new WeakIdentityMap<>();

  private static final WeakIdentityMap<Object, ServiceTurn> BY_STREAM = new WeakIdentityMap<>();

  private final Turn turn;
  private Turn.@Nullable Response response;
  private boolean isComplete;
  private List<?> requests = List.of();

  private ServiceTurn(@Nullable Object memoryId, @Nullable Object memory) {
    boolean isNamed = memoryId != null && !memoryId.equals(NO_MEMORY_ID);
    this.turn =
        memoryId != null && isNamed
            ? Installed.engine().agents().turn(memoryId)
            : Installed.engine().agents().turnWithin(memory);
  }

  public static void usesMemory(Object toolService, Object memory) {
    MEMORIES.put(toolService, new WeakReference<>(memory));
  }

  /** Call it first where the turn begins, so that it has the caller's frames. */
  public static ServiceTurn of(
      @Nullable UUID invocation, @Nullable Object memoryId, @Nullable Object toolService) {
    ServiceTurn known = find(invocation);
    if (known != null) {
      return known;
    }
    WeakReference<Object> memory = toolService == null ? null : MEMORIES.get(toolService);
    ServiceTurn begun = new ServiceTurn(memoryId, memory == null ? null : memory.get());
    return invocation == null ? begun : BY_INVOCATION.computeIfAbsent(invocation, () -> begun);
  }

  public static @Nullable ServiceTurn find(@Nullable UUID invocation) {
    return invocation == null ? null : BY_INVOCATION.get(invocation);
  }

  /** Notes the handle with which the application may cancel this turn's stream. */
  public void streamsUnder(Object handle) {
    BY_STREAM.computeIfAbsent(handle, () -> this);
  }

  public static @Nullable ServiceTurn streaming(Object handle) {
    return BY_STREAM.get(handle);
  }

  public void failed() {
    turn.failed();
  }

  public synchronized void asked() {
    response = null;
    requests = List.of();
  }

  /** A streaming service may have begun some of its tools already. */
  public synchronized void answered(
      @Nullable String id, Object whole, Object message, List<?> toolCalls) {
    if (response == null || isComplete) {
      response = turn.response(id, whole, message);
      requests = toolCalls;
    }
    isComplete = true;
  }

  public synchronized ToolDispatch dispatch(
      Object toolCall, @Nullable String id, String name, Map<String, ?> context) {
    if (response == null) {
      response = turn.response(null);
      isComplete = false;
    }
    return response.dispatch(indexOf(toolCall), id, name, context);
  }

  /** By identity: a model may send two calls that are equal, ids included. */
  @SuppressWarnings("ReferenceEquality")
  private int indexOf(Object toolCall) {
    for (int i = 0; i < requests.size(); i++) {
      if (requests.get(i) == toolCall) {
        return i;
      }
    }
    return -1;
  }
}
