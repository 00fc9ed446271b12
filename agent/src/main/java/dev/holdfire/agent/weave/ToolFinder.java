package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.Hierarchy.Member;
import dev.holdfire.agent.weave.Marks.Mark;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Finds the tools among the methods that one class declares or inherits. */
final class ToolFinder {
  private static final Set<String> LAZY =
      Set.of(
          "java.util.concurrent.Flow$Publisher",
          "org.reactivestreams.Publisher",
          "io.reactivex.rxjava3.core.Observable",
          "io.reactivex.rxjava3.core.Single",
          "io.reactivex.rxjava3.core.Maybe",
          "io.reactivex.rxjava3.core.Completable",
          "io.reactivex.Observable",
          "io.reactivex.Single",
          "io.reactivex.Maybe",
          "io.reactivex.Completable",
          "io.smallrye.mutiny.Uni",
          "kotlinx.coroutines.flow.Flow");

  private final Settings settings;
  private final TypeDescription type;
  private final Hierarchy hierarchy;
  private final Marks marks;
  private final boolean isProxy;

  ToolFinder(Settings settings, TypeDescription type) {
    this.settings = settings;
    this.type = type;
    this.hierarchy = new Hierarchy(type);
    this.marks = new Marks(hierarchy);
    this.isProxy =
        Classes.isProxyName(type.getName()) || Hierarchy.isAny(type, Set.of(Proxy.class.getName()));
  }

  Map<String, Declaration> declared() {
    Map<String, Declaration> found = new HashMap<>();
    for (Member member : hierarchy.members) {
      if (!member.owner().equals(type) || member.method().isAbstract()) {
        continue;
      }
      List<Member> above = hierarchy.family(member).stream().skip(1).toList();
      // A proxy's method with a body above it is only the way to that body.
      if (isProxy && above.stream().anyMatch(other -> !other.method().isAbstract())) {
        continue;
      }
      Mark mark = marks.of(member);
      if (mark != null && canGuard(member)) {
        String proxied = isProxy && !above.isEmpty() ? proxiedType(above.get(0)) : null;
        found.put(member.key(), read(member, mark, proxied));
      }
    }
    return found;
  }

  /** Bodies in supertypes that are tools only because of this class or its interfaces. */
  Map<String, Map<String, Declaration>> inherited() {
    Map<String, Map<String, Declaration>> found = new HashMap<>();
    if (type.isInterface() || isProxy) {
      return found;
    }
    for (Member member : hierarchy.members) {
      MethodDescription method = member.method();
      String owner = member.owner().getName();
      if (member.owner().equals(type)
          || !method.isVirtual()
          || method.isAbstract()
          || owner.startsWith("java.")
          || isOverridden(member)) {
        continue;
      }
      Mark mark = marks.of(member);
      if (mark != null && !Hierarchy.isSubtype(member.owner(), mark.source()) && canGuard(member)) {
        if (method.isSynchronized() && mark.isMutating()) {
          Monitors.warnOfWaitingTwin(member.signature(owner), "Annotate it where it is declared");
        }
        found
            .computeIfAbsent(owner, k -> new HashMap<>())
            .put(member.key(), read(member, mark, null));
      }
    }
    return found;
  }

  /** For a functional interface: whether a lambda that implements it is a tool. */
  boolean hasAbstractTool() {
    return hierarchy.members.stream()
        .anyMatch(member -> member.method().isAbstract() && marks.of(member) != null);
  }

  private boolean isOverridden(Member member) {
    return hierarchy.family(member).stream()
        .anyMatch(
            other ->
                !other.owner().equals(member.owner())
                    && (Hierarchy.isSubtype(other.owner(), member.owner())
                        || (member.owner().isInterface() && !other.owner().isInterface())));
  }

  /** The proxy's own supertype, so that two clients with one base interface are two tools. */
  private String proxiedType(Member implemented) {
    return hierarchy.types.stream()
        .skip(1)
        .filter(above -> Hierarchy.isSubtype(above, implemented.owner()))
        .findFirst()
        .orElse(implemented.owner())
        .getName();
  }

  private Declaration read(Member member, Mark mark, @Nullable String proxied) {
    TypeDescription result = member.method().getReturnType().asErasure();
    if (mark.isMutating()
        && Hierarchy.isAny(result, Set.of(Future.class.getName()))
        && !Hierarchy.isAny(result, Set.of(CompletionStage.class.getName()))) {
      Log.warnOnce(
          member.signature(mark.source().getName())
              + " returns a Future. One that is no CompletionStage counts as applied as soon as it"
              + " is returned, even if it fails later: return a CompletableFuture.");
    }
    return new DeclarationReader(hierarchy, member, mark).read(settings, proxied);
  }

  private static boolean canGuard(Member member) {
    String obstacle = obstacle(member);
    if (obstacle != null) {
      Log.warnOnce(member.signature(member.owner().getName()) + " is not protected: " + obstacle);
    }
    return obstacle == null;
  }

  private static @Nullable String obstacle(Member member) {
    List<String> parameters = member.parameters();
    if (member.method().isNative()) {
      return "it is native. Mark a Java method that calls it.";
    }
    if (parameters.lastIndexOf("kotlin.coroutines.Continuation")
        == Math.max(0, parameters.size() - 1)) {
      return "it is a suspend function. Mark one that blocks or returns a CompletableFuture.";
    }
    if (Hierarchy.isAny(member.method().getReturnType().asErasure(), LAZY)) {
      return "it returns a lazy type. Mark a method that blocks or returns a CompletableFuture.";
    }
    return null;
  }
}
