package dev.holdfire.agent.gateway.relay;

import dev.holdfire.agent.gateway.wire.Message;
import dev.holdfire.agent.gateway.wire.RawJson;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The requests of a session whose answers or cancellations still matter. Hosts that have no session
 * share one table, so several requests may have one id.
 */
final class OpenRequests {
  private final Map<String, List<Exchange>> byId = new LinkedHashMap<>();

  synchronized void add(Exchange exchange) {
    byId.computeIfAbsent(exchange.key, key -> new ArrayList<>(1)).add(exchange);
  }

  synchronized void remove(Exchange exchange) {
    List<Exchange> same = byId.get(exchange.key);
    if (same != null && same.remove(exchange) && same.isEmpty()) {
      byId.remove(exchange.key);
    }
  }

  /** The request that an answer with this id belongs to: the oldest awaited, else the newest. */
  synchronized @Nullable Exchange answeredBy(RawJson id) {
    List<Exchange> same = withId(id);
    return same.stream().filter(Exchange::isAwaited).findFirst().orElse(newestOf(same));
  }

  /** The same for a cancellation, but null if it could mean either of two. */
  synchronized @Nullable Exchange cancelledBy(RawJson id) {
    return withId(id).stream().filter(Exchange::isAwaited).count() > 1 ? null : answeredBy(id);
  }

  /** Oldest first. */
  synchronized List<Exchange> all() {
    return byId.values().stream().flatMap(List::stream).toList();
  }

  private List<Exchange> withId(RawJson id) {
    return byId.getOrDefault(Message.keyOf(id), List.of());
  }

  private static @Nullable Exchange newestOf(List<Exchange> same) {
    return same.isEmpty() ? null : same.get(same.size() - 1);
  }
}
