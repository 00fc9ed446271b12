package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.BoundedMap;
import dev.holdfire.agent.engine.policy.Refusals;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The refusal and the lost answers of one dispatch, which the tool's own text may hide. Not
 * thread-safe.
 */
final class NewsForModel {
  private static final int MAX_LOSSES_TOLD = 3;

  private final Map<UUID, String> losses = new BoundedMap<>();
  private @Nullable RuntimeException refusal;

  /** A later attempt that ends the doubt takes the news of the loss back. */
  void noteOutcome(Call call, boolean isLost) {
    if (isLost && call.tool().enforced() && !call.defersToNestedWrite()) {
      losses.put(call.id(), Refusals.ofDoubt(call.tool(), call.conclusion().reason()));
    } else if (!call.outcome().isInDoubt()) {
      losses.remove(call.id());
    }
  }

  void refused(RuntimeException with) {
    refusal = with;
  }

  void answered() {
    refusal = null;
  }

  @Nullable RuntimeException refusal() {
    return refusal;
  }

  boolean isEmpty() {
    return refusal == null && losses.isEmpty();
  }

  /** Adds each sentence that the text does not have yet. */
  String addTo(String text) {
    String refused = refusal == null ? null : refusal.getMessage();
    String told = refused == null ? text : including(text, refused);
    for (String sentence : losses.values().stream().limit(MAX_LOSSES_TOLD).toList()) {
      told = including(told, sentence);
    }
    return told;
  }

  private static String including(String text, String sentence) {
    if (text.contains(sentence)) {
      return text;
    }
    return text.isBlank() ? sentence : text + "\n\n" + sentence;
  }
}
