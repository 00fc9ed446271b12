package dev.holdfire.agent.engine.served;

import dev.holdfire.agent.engine.frame.Block;
import dev.holdfire.agent.engine.frame.Caller;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.RequestFrame;
import dev.holdfire.agent.engine.frame.RequestRun;
import dev.holdfire.agent.engine.frame.Requester;
import dev.holdfire.agent.engine.frame.ScopeFrame;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A request with a key or a scope, from its arrival until its answer has ended. */
public final class ServedRequest {
  private final @Nullable RequestRun run;
  private final @Nullable Requester requester;
  private final Block frame;
  private final AtomicBoolean hasEnded = new AtomicBoolean();

  ServedRequest(@Nullable Frame parent, Caller caller, @Nullable Requester requester, long keep) {
    this.requester = requester;
    this.run = requester == null ? null : RequestRun.ofServed(requester, keep);
    this.frame =
        run == null
            ? new ScopeFrame(parent, caller)
            : new RequestFrame(ScopeFrame.handingDown(parent, caller), run);
  }

  /** The frame to resume wherever the server goes on with this request. */
  public Frame frame() {
    return frame;
  }

  /** Its HTTP answer has ended. */
  public void answered(int status) {
    end(status < 400);
  }

  /** Only the first call counts. It must come before the server reuses the request's objects. */
  public void end(boolean isSuccess) {
    if (hasEnded.getAndSet(true)) {
      return;
    }
    frame.close();
    if (run != null && requester != null) {
      requester.detach();
      run.endedWell(isSuccess);
    }
  }
}
