package dev.holdfire.it.kotlin

import dev.holdfire.Holdfire
import dev.holdfire.IdempotencyKey
import dev.holdfire.Invocation
import dev.holdfire.Mutating
import dev.holdfire.Outcome
import dev.holdfire.ProbeResult
import dev.holdfire.RepeatBlockedException
import dev.holdfire.it.harness.FarSide
import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import dev.holdfire.it.harness.Waits
import java.io.UncheckedIOException
import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.startCoroutine
import kotlin.coroutines.suspendCoroutine
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat

data class Ticket(val number: String, val tags: List<String>)

@JvmInline value class Receipt(val number: String)

/** As Koog's classes of tools are, so that the compiler adds a bridge. */
interface Executable<A, R> {
  suspend fun execute(arguments: A): R
}

interface Desk : Executable<String, String> {
  @Mutating suspend fun declared(title: String): String

  @Mutating
  suspend fun inherited(title: String): String {
    yield()
    return post(title).also { yield() }
  }

  suspend fun post(title: String): String
}

open class Tickets(private val far: FarSide) : Desk {
  val gate = CompletableDeferred<Unit>()

  override suspend fun post(title: String): String = withContext(Dispatchers.IO) { far.send(title) }

  @Mutating
  final override suspend fun execute(arguments: String): String = post(arguments).also { yield() }

  override suspend fun declared(title: String): String = post(title).also { yield() }

  @Mutating
  suspend fun resumedOften(title: String, priority: Int = 3): String {
    repeat(priority) { yield() }
    return post(title).also { yield() }
  }

  @Mutating suspend fun tailCall(title: String): String = post(title)

  @Mutating open suspend fun overridable(title: String): String = post(title).also { yield() }

  @Mutating suspend fun neverSuspends(title: String): String = far.send(title)

  @Mutating suspend fun withoutArguments(): String = post("none").also { yield() }

  @Mutating
  suspend fun waiting(title: String) {
    far.send(title)
    gate.await()
  }

  @Mutating suspend fun onlyAwaits(@Suppress("unused") title: String) = gate.await()

  @Mutating
  suspend fun neverResumed(title: String) {
    far.send(title)
    suspendCoroutine<Unit> {}
  }

  @Mutating
  suspend fun keyed(@IdempotencyKey key: String): Ticket = Ticket(post(key), listOf("new"))

  @Mutating
  suspend fun keyedUnit(@IdempotencyKey key: String) {
    post(key)
  }

  @Mutating suspend fun keyedReceipt(@IdempotencyKey key: String): Receipt = Receipt(post(key))

  @Mutating
  suspend fun keyedResult(@IdempotencyKey key: String): Result<String> = Result.success(post(key))

  @Mutating(probe = "lookUp") suspend fun probed(title: String): String = post(title)

  fun lookUp(title: String): ProbeResult = ProbeResult.applied("found $title")

  @Mutating(probe = "search")
  suspend fun searched(title: String): String = post(Invocation.current().id() + title)

  suspend fun search(title: String): ProbeResult {
    val isThere =
      withContext(Dispatchers.IO) { Invocation.current().id() + title in far.requests() }
    return if (isThere) ProbeResult.applied("found $title") else ProbeResult.unknown()
  }
}

class SuspendToolsIT {
  private val far = FarSide()
  private val tickets = Tickets(far)
  private val title = Fork.unique()

  private val forms: Map<String, suspend (String) -> String> =
    mapOf(
      "default argument" to { tickets.resumedOften(it) },
      "tail call" to tickets::tailCall,
      "open" to tickets::overridable,
      "interface" to tickets::declared,
      "interface's body" to tickets::inherited,
      "generic" to (tickets as Executable<String, String>)::execute,
      "no suspension" to tickets::neverSuspends,
      "no arguments" to { tickets.withoutArguments() },
    )

  @ForkedTest(bothWays = true)
  fun aLostAnswerHoldsTheRepeatInEveryFormOfFunction() = coroutine {
    for ((form, call) in forms) {
      val before = far.losingEveryAnswer().count()
      val lost = failureOf { call(title) }
      val repeat = failureOf { withContext(Dispatchers.Default) { call(title) } }

      assertThat(lost).describedAs(form).isInstanceOf(UncheckedIOException::class.java)
      assertThat(repeat)
        .describedAs(form)
        .isInstanceOf(either(RepeatBlockedException::class.java, UncheckedIOException::class.java))
      assertThat(far.count() - before).describedAs(form).isEqualTo(either(1, 2))
      assertThat(Holdfire.explain(lost)).describedAs(form).hasSize(either(1, 0))
    }
  }

  @ForkedTest(bothWays = true)
  fun aResumptionIsNoCallAndASuccessHoldsNothing() = coroutine {
    val results = forms.values.flatMap { listOf(it(title), it(title)) }

    assertThat(results).isEqualTo((1..2 * forms.size).map { "#$it" })
  }

  @ForkedTest
  fun aTwinOfASuspendedCallIsRefused() = coroutine {
    val first = launch(start = CoroutineStart.UNDISPATCHED) { tickets.waiting(title) }
    assertThat(failureOf { tickets.waiting(title) })
      .isInstanceOf(RepeatBlockedException::class.java)

    tickets.gate.complete(Unit)
    first.join()
    assertThat(failureOf { tickets.waiting(title) }).hasMessageContaining("already applied")
    assertThat(far.count()).isEqualTo(1)
  }

  @ForkedTest
  fun aCallThatIsCancelledOrTimesOutIsInDoubt() = coroutine {
    launch(start = CoroutineStart.UNDISPATCHED) { tickets.waiting(title) }.cancelAndJoin()
    val timeout = failureOf { withTimeout(1) { tickets.waiting("late $title") } }
    tickets.gate.complete(Unit)

    assertThat(timeout).isInstanceOf(TimeoutCancellationException::class.java)
    for (held in listOf(title, "late $title")) {
      val refusal = failureOf { tickets.waiting(held) } as RepeatBlockedException
      assertThat(Holdfire.resolve(refusal.invocationId(), Outcome.NOT_APPLIED)).isTrue()
    }
    assertThat(far.count()).isEqualTo(2)
  }

  @ForkedTest(bothWays = true)
  fun aTailCallResumesOnItsCallersDispatcher() = coroutine {
    val resumedOn =
      async(start = CoroutineStart.UNDISPATCHED) {
        tickets.onlyAwaits(title)
        Thread.currentThread()
      }
    withContext(Dispatchers.IO) { tickets.gate.complete(Unit) }

    assertThat(resumedOn.await()).isSameAs(Thread.currentThread())
  }

  @ForkedTest
  fun aCallThatNobodyCanResumeEndsInDoubt() {
    val call = suspend { tickets.neverResumed(title) }
    var refusal: Throwable? = null
    repeat(2) {
      call.startCoroutine(Continuation(EmptyCoroutineContext) { refusal = it.exceptionOrNull() })
    }

    // Only a call that has ended takes a verdict.
    val id = (refusal as RepeatBlockedException).invocationId()
    Waits.collectUntil { Holdfire.resolve(id, Outcome.NOT_APPLIED) }
    assertThat(far.count()).isEqualTo(1)
  }

  @ForkedTest
  fun aRepeatWithTheSameKeyGetsTheStoredResult() = coroutine {
    repeat(2) {
      assertThat(tickets.keyed(title)).isEqualTo(Ticket("#1", listOf("new")))
      assertThat(suspend { tickets.keyedUnit(title) }()).isSameAs(Unit)
      assertThat(tickets.keyedReceipt(title).number).isEqualTo("#3")
      assertThat(tickets.keyedResult(title).getOrThrow()).isEqualTo("#4")
    }
    assertThat(far.count()).isEqualTo(4)
  }

  @ForkedTest(settings = "ledger=sqlite:target/suspend-ledger.db")
  fun aResultIsRebuiltFromASqlLedger() = coroutine {
    val first = tickets.keyed(title)
    tickets.keyedUnit(title)

    assertThat(tickets.keyed(title)).isEqualTo(first).isNotSameAs(first)
    assertThat(suspend { tickets.keyedUnit(title) }()).isSameAs(Unit)
    assertThat(far.count()).isEqualTo(2)
  }

  @ForkedTest
  fun aProbeMayBlockOrSuspend() = coroutine {
    far.losingEveryAnswer()
    for (call in listOf(tickets::probed, tickets::searched)) {
      assertThat(failureOf { call(title) }).isInstanceOf(UncheckedIOException::class.java)
      assertThat(call(title)).isEqualTo("found $title")
    }
    assertThat(far.count()).isEqualTo(2)
  }

  @ForkedTest
  fun manyCallsThatHopThreadsAreEachSettled() = coroutine {
    repeat(2) {
      (1..200).map { async(Dispatchers.Default) { tickets.resumedOften("$title $it") } }.awaitAll()
    }
    assertThat(far.count()).isEqualTo(400)
  }
}
