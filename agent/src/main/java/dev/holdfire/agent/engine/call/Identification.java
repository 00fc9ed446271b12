package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.model.CallIdentity;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.tool.CallInputs;
import dev.holdfire.agent.identity.Digest;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which call an attempt belongs to, given the calls around it. A different method of the same name
 * that is nested in a call is a call of its own.
 *
 * @param declared the identity that it would have with nothing around it
 * @param outerLayer the same call in another method of the same name, which this one runs inside
 */
record Identification(CallIdentity declared, CallIdentity actual, @Nullable Call outerLayer) {

  /** The earlier identity is that of the same call, whose arguments may have been changed since. */
  static Identification of(Call call, @Nullable CallIdentity earlier) {
    Tool tool = call.tool();
    long user = call.caller().userFor(tool.scopeFrom());
    CallInputs inputs = call.inputs();
    CallIdentity declared =
        earlier != null
            ? earlier.madeBy(user)
            : CallIdentity.of(
                heldWithin(call),
                user,
                tool,
                inputs.callersKey(),
                inputs.receiver(),
                inputs.arguments());
    CallIdentity actual = declared;
    Call outerLayer = null;
    for (Call outer = call.outerCall(); outer != null; outer = outer.outerCall()) {
      Identification theirs = outer.identificationIfKnown();
      if (theirs != null && theirs.declared.digest().equals(declared.digest())) {
        if (outer.tool().signature().equals(tool.signature())) {
          actual = new CallIdentity(theirs.actual.digest(), declared.boundArguments(), user);
          break;
        }
        actual = declared.qualifiedBy(tool.signature());
        outerLayer = outerLayer != null ? outerLayer : outer;
      }
    }
    return new Identification(declared, actual, outerLayer);
  }

  /** An unclassified tool meets its repeats only in one conversation, else turn, else session. */
  private static Object heldWithin(Call call) {
    if (call.tool().kind() != Tool.Kind.UNCLASSIFIED) {
      return call.scope();
    }
    Asking asking = Frame.nearest(Asking.class, call.parent());
    Object session = Objects.requireNonNullElse(call.method().session(), call);
    return List.of(
        call.scope(), asking != null ? asking.conversation() : Digest.identityOf(session));
  }
}
