package dev.holdfire.agent.integration.host.temporal;

import dev.holdfire.agent.engine.delivery.Deliveries;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.weave.hook.VersionSpecific;
import io.temporal.activity.ActivityInfo;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** One attempt of an activity. */
final class ActivityAdvice {
  private ActivityAdvice() {}

  // The oldest supported version has only this name for the workflow's run id.
  @SuppressWarnings("deprecation")
  @Advice.OnMethodEnter(inline = false)
  static Runnable enter(@Advice.Argument(0) ActivityInfo activity) {
    String run = activity.getRunId() != null ? activity.getRunId() : runIdOutsideWorkflow(activity);
    String id = "temporal:" + activity.getWorkflowId() + ":" + run + ":" + activity.getActivityId();
    // A workflow may give a finished activity's id to another. A local activity starts at attempt
    // 1 again when its workflow task has failed, so its number proves nothing.
    boolean isFirst = activity.getAttempt() == 1 && !activity.isLocal();
    Deliveries deliveries = Installed.engine().deliveries();
    return deliveries.open(deliveries.runOfReusable(id, isFirst));
  }

  @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
  static void exit(@Advice.Enter @Nullable Runnable end) {
    if (end != null) {
      end.run();
    }
  }

  @VersionSpecific
  private static String runIdOutsideWorkflow(ActivityInfo activity) {
    return activity.getActivityRunId();
  }
}
