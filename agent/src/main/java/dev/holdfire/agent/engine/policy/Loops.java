package dev.holdfire.agent.engine.policy;

import dev.holdfire.agent.engine.model.Tool;

/** When a model goes round in circles: "The loop guard" in docs/frameworks.md. */
public final class Loops {
  private Loops() {}

  /**
   * Whether the model asks once more for a call that has failed as often as it may.
   *
   * @param wasTold whether the last failure was in an earlier response, so that the model knew
   */
  public static boolean asksTooOften(Tool tool, int failures, boolean wasTold) {
    return wasTold && failures >= tool.maxAttempts();
  }

  /** How often a call may give one result. A read that may be tried more often may poll longer. */
  public static int repeatLimit(Tool tool) {
    return tool.isWrite() ? tool.repeatLimit() : Math.max(tool.repeatLimit(), tool.maxAttempts());
  }
}
