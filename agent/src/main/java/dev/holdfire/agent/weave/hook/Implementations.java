package dev.holdfire.agent.weave.hook;

import java.util.Set;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.matcher.ElementMatcher;

/**
 * A hook in every implementation of one of the JDK's APIs, whatever its name. Its advice is
 * inlined, as that of {@link Hook.InJdk} is. A base class may have the methods and not the
 * interface, so the handlers check their receiver.
 *
 * @param api the package, as {@code java/sql/}. Only classes that name one of its types are read
 * @param interfaces by which implementations are found among the classes that are loaded already
 * @param methodNames of all that {@code methods} may match, for a cheap first look
 * @param vitalNames of the methods that are looked for even in a class that names no such type, as
 *     a subclass need not
 * @param onMissed runs when an implementation stays without the hook
 */
public record Implementations(
    String api,
    Set<String> interfaces,
    Set<String> methodNames,
    Set<String> vitalNames,
    ElementMatcher<? super MethodDescription> methods,
    Class<?> advice,
    Runnable onMissed) {}
