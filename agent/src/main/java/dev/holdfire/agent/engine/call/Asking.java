package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.model.Attempt;
import dev.holdfire.agent.engine.model.Telemetry;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.identity.Digest;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A frame in which a model or an MCP client asks for one tool, and which a call may answer. */
public abstract class Asking extends Surrounding {
  protected Asking(@Nullable Frame parent, Caller caller, @Nullable RequestRun run) {
    super(parent, caller, run);
  }

  /** The one that a tool entered here could answer: the nearest, with no call in between. */
  public static @Nullable Asking openAround(@Nullable Frame from) {
    for (Surrounding frame = innermost(from);
        frame != null && !(frame instanceof Call);
        frame = frame.outer()) {
      if (frame instanceof Asking asking) {
        return asking;
      }
    }
    return null;
  }

  /** The one that this method answers if it is entered here. */
  public static @Nullable Asking answeredBy(ToolMethod method, @Nullable Frame from) {
    Asking asking = openAround(from);
    return asking != null && asking.isFor(method) ? asking : null;
  }

  /** Whether this is the method that was asked for. */
  protected abstract boolean isFor(ToolMethod method);

  /** The tool under the name that was asked for, with the rules and options for that name. */
  protected abstract Tool toolFor(ToolMethod method);

  protected abstract Attempt.Asker asker();

  /** The span in which the client asks, if its request names one. */
  protected abstract Telemetry.@Nullable Span callersSpan();

  /** Within which an unclassified tool is held. */
  protected abstract Object conversation();

  /** What names the model's response that asks. Null if it is an MCP client that asks. */
  protected abstract @Nullable Object modelsResponse();

  /** This call answers it, and is about to run. */
  protected abstract void answerRuns(Call call);

  /** For how many nanoseconds a repeat waits for this running invocation, whatever the settings. */
  protected abstract long patienceWith(UUID running);

  /** Whether the model asks once too often for a call that keeps failing. */
  protected abstract boolean isOnceTooOften(Digest countedAs, Tool tool);

  /** The call that answers it was one too many, and the turn must end with this exception. */
  protected abstract void endTurnWith(RuntimeException exception);
}
