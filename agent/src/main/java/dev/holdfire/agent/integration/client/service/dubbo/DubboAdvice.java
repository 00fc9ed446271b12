package dev.holdfire.agent.integration.client.service.dubbo;

import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Errors;
import dev.holdfire.agent.engine.model.SendOutcome;
import dev.holdfire.agent.engine.send.Operation;
import dev.holdfire.agent.engine.send.Send;
import dev.holdfire.agent.engine.send.SendContext;
import dev.holdfire.agent.integration.Installed;
import dev.holdfire.agent.integration.client.service.OperationNames;
import java.util.regex.Pattern;
import net.bytebuddy.asm.Advice;
import org.apache.dubbo.rpc.Invocation;
import org.apache.dubbo.rpc.Invoker;
import org.apache.dubbo.rpc.Result;
import org.apache.dubbo.rpc.RpcException;
import org.apache.dubbo.rpc.support.RpcUtils;
import org.jspecify.annotations.Nullable;

/** One call inside a write, over all its providers. They are all tried on the caller's thread. */
final class DubboAdvice {
  private static final ThreadLocal<@Nullable DubboAdvice> CURRENT = new ThreadLocal<>();

  /** Only its text tells a call that found the channel closed from one that lost it. */
  private static final Pattern NOT_TAKEN =
      Pattern.compile(
          "^message can not send, because channel is closed"
              + "|^Failed to send (request|message) .*(is closed!|status is closed|cause: Channel closed\\.)"
              + "|^Server side\\(.*\\) thread ?pool is exhausted"
              + "|^UNAVAILABLE : upstream .* is unavailable",
          Pattern.DOTALL);

  private final Send send;
  private final Object invoker;
  private final @Nullable DubboAdvice outer;
  private @Nullable RpcException failure;

  private DubboAdvice(Send send, Object invoker, @Nullable DubboAdvice outer) {
    this.send = send;
    this.invoker = invoker;
    this.outer = outer;
  }

  static void retries(Object invoker) {
    DubboAdvice call = runBy(invoker);
    RpcException failure = call == null ? null : call.failure;
    if (call != null && failure != null && !call.send.mayResend(outcomeOf(failure), failure)) {
      throw failure;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static @Nullable DubboAdvice runBy(Object invoker) {
    DubboAdvice call = CURRENT.get();
    return call != null && call.invoker == invoker ? call : null;
  }

  private static SendOutcome outcomeOf(Throwable error) {
    if (error instanceof RpcException rpc) {
      if (rpc.isBiz()) {
        return SendOutcome.UNPROVEN;
      } else if (rpc.isForbidden()
          || rpc.isNoInvokerAvailableAfterFilter()
          || rpc.isLimitExceed()) {
        return SendOutcome.TURNED_AWAY;
      }
    }
    boolean isNotTaken =
        Errors.chain(error).stream()
            .anyMatch(cause -> NOT_TAKEN.matcher(String.valueOf(cause.getMessage())).find());
    return isNotTaken ? SendOutcome.NEVER_SENT : SendOutcome.ofError(error);
  }

  /** A method that is itself the tool is a write, whatever it is called. */
  private static boolean isRead(String method) {
    Call call = Call.nearestTo(Frames.current());
    String tool = call == null ? "" : call.tool().name();
    return OperationNames.isRead(method) && !tool.equals(method) && !tool.endsWith("." + method);
  }

  /** An asynchronous call is answered later, and is not tried again. */
  private void answered(@Nullable Result result, @Nullable Throwable error) {
    if (error != null) {
      send.ended(outcomeOf(error), error);
    } else {
      boolean hasThrown = result != null && result.hasException();
      send.ended(hasThrown ? SendOutcome.UNPROVEN : SendOutcome.ANSWERED, null);
    }
  }

  static final class Loop {
    private Loop() {}

    @Advice.OnMethodEnter(inline = false)
    static boolean enter(@Advice.This Invoker<?> invoker, @Advice.Argument(0) Invocation call) {
      SendContext origin = Installed.engine().clients().here();
      if (origin == null) {
        return false;
      }
      String method = RpcUtils.getMethodName(call);
      String url = "dubbo:///" + invoker.getUrl().getServiceInterface() + "/" + method;
      Operation operation = isRead(method) ? Operation.READ : Operation.UNKNOWN;
      Send send = origin.request("dubbo", "POST", url, null, operation);
      CURRENT.set(new DubboAdvice(send, invoker, CURRENT.get()));
      return true;
    }

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(
        @Advice.Enter boolean isInsideWrite,
        @Advice.Return @Nullable Result result,
        @Advice.Thrown @Nullable Throwable error) {
      DubboAdvice call = isInsideWrite ? CURRENT.get() : null;
      if (call == null) {
        return;
      }
      CURRENT.set(call.outer);
      if (result != null) {
        result.whenCompleteWithContext(call::answered);
      } else {
        RpcException last = call.failure;
        call.send.ended(last == null ? SendOutcome.NEVER_SENT : outcomeOf(last), error);
      }
    }
  }

  static final class Attempt {
    private Attempt() {}

    @Advice.OnMethodExit(inline = false, onThrowable = Throwable.class)
    static void exit(@Advice.This Object invoker, @Advice.Thrown @Nullable Throwable error) {
      DubboAdvice call = error == null ? null : runBy(invoker);
      if (call != null && error != null) {
        call.failure =
            error instanceof RpcException rpc ? rpc : new RpcException(error.getMessage(), error);
      }
    }
  }
}
