package dev.holdfire.agent.engine.turn;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.model.ArgumentPath;
import dev.holdfire.agent.engine.model.Tool;
import java.util.List;
import java.util.Map;

/** Where the gateway gives an idempotent tool the key that its caller has left out. */
final class FilledKeys {
  private FilledKeys() {}

  /** The names of the members that lead to the place. None if no key is to be filled in. */
  static List<String> placeIn(Call call) {
    Tool tool = call.tool();
    List<ArgumentPath> key = tool.named().key();
    if (tool.kind() != Tool.Kind.IDEMPOTENT
        || !tool.enforced()
        || call.hasKey()
        || key.size() != 1) {
      return List.of();
    }
    // Arguments that were too large to be parsed are no map, and may well have a key.
    Object value = call.inputs().arguments()[NamedTool.JSON_PARAMETER];
    for (String step : key.get(0).steps()) {
      if (step.matches("\\*|\\d+") || (value != null && !(value instanceof Map))) {
        return List.of();
      }
      value = value instanceof Map<?, ?> members ? members.get(step) : null;
    }
    return key.get(0).steps();
  }
}
