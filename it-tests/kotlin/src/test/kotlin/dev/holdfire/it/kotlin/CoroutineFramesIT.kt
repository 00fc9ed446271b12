package dev.holdfire.it.kotlin

import dev.holdfire.Holdfire
import dev.holdfire.Incidental
import dev.holdfire.Invocation
import dev.holdfire.Mutating
import dev.holdfire.it.harness.FarSide
import dev.holdfire.it.harness.Fork
import dev.holdfire.it.harness.ForkedTest
import dev.holdfire.it.harness.Reply
import dev.holdfire.it.harness.ScriptedServer
import io.ktor.client.request.post
import java.net.HttpURLConnection
import java.net.URI
import java.util.concurrent.Executors
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart.UNDISPATCHED
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.asExecutor
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancel
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.slf4j.MDCContext
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.slf4j.MDC

class CoroutineFramesIT : AutoCloseable {
  private val server = ScriptedServer()
  private val background = CoroutineScope(Dispatchers.Default)
  private val order = Fork.unique()

  @Mutating(dedupe = "1h")
  fun firstCaller(@Suppress("unused") order: String, @Incidental name: String) = name

  /** Each scope replays the name with which it first called. */
  private fun scopeHere() = firstCaller(order, "unknown")

  private fun nameScopes(open: (String) -> AutoCloseable = Holdfire::scope) {
    firstCaller(order, "none")
    listOf("a", "b").forEach { name -> open(name).use { firstCaller(order, name) } }
  }

  private fun post(status: Int) {
    server.next(Reply.status(status))
    val connection = URI(server.url("/orders")).toURL().openConnection() as HttpURLConnection
    connection.requestMethod = "POST"
    connection.inputStream.close()
  }

  override fun close() {
    background.cancel()
    server.close()
  }

  @ForkedTest
  fun aScopeFollowsItsCoroutineAndEndsWithItsBlock() = coroutine {
    nameScopes()
    val seen = mutableListOf<String>()
    withContext(Dispatchers.Unconfined) {
      Holdfire.scope("a").use {
        delay(1)
        seen += scopeHere()
        seen += withContext(Dispatchers.IO) { scopeHere() }
        seen += async(Dispatchers.Default) { scopeHere() }.await()
        Holdfire.scope("b").use { seen += withContext(Dispatchers.IO) { scopeHere() } }
        seen += scopeHere()
        delay(1)
      }
      seen += scopeHere()
    }
    seen += scopeHere()

    assertThat(seen).containsExactly("a", "a", "a", "b", "a", "none", "none")
  }

  @ForkedTest
  fun coroutinesOnOneThreadKeepTheirOwnScopes() = coroutine {
    nameScopes()
    suspend fun inTurns() = List(3) { scopeHere().also { yield() } }
    val a = async(start = UNDISPATCHED) { Holdfire.scope("a").use { inTurns() } }
    val none = async { inTurns() }
    val b = async { Holdfire.scope("b").use { inTurns() } }

    assertThat(inTurns() + none.await()).containsOnly("none")
    assertThat(a.await()).containsOnly("a")
    assertThat(b.await()).containsOnly("b")
  }

  @ForkedTest
  fun aCoroutineDoesNotGetTheScopeOfWhoeverResumesIt() = coroutine {
    nameScopes()
    val signal = CompletableDeferred<Unit>()
    val woken = async(Dispatchers.Unconfined) { signal.await().let { scopeHere() } }
    Holdfire.scope("a").use { signal.complete(Unit) }
    assertThat(woken.await()).isEqualTo("none")

    coroutineScope { Holdfire.scope("b").use { launch { yield() } } }
    assertThat(scopeHere()).isEqualTo("none")
  }

  @ForkedTest
  fun aChildKeepsTheScopeInWhichItWasLaunched() = coroutine {
    nameScopes()
    val signal = CompletableDeferred<Unit>()
    val child =
      withContext(Dispatchers.Unconfined) {
        Holdfire.scope("a").use {
          this@coroutine.async { signal.await().let { scopeHere() } }.also { delay(1) }
        }
      }
    signal.complete(Unit)

    assertThat(child.await()).isEqualTo("a")
  }

  @ForkedTest
  fun aFlowKeepsItsScopeWhileItsCollectorSuspends() = coroutine {
    nameScopes()
    var afterEmitting = ""
    flow {
      yield()
      Holdfire.scope("a").use {
        emit(1)
        afterEmitting = scopeHere()
      }
    }
      .collect { yield() }

    assertThat(listOf(afterEmitting, scopeHere())).containsExactly("a", "none")
  }

  @ForkedTest(settings = "scope-from=mdc:tenant")
  fun aTenantFromTheMdcFollowsUnlessTheCoroutineSetsItsOwn() {
    nameScopes { MDC.putCloseable("tenant", it) }
    MDC.put("tenant", "a")
    coroutine {
      assertThat(withContext(Dispatchers.IO) { scopeHere() }).isEqualTo("a")
      val own = MDCContext(mapOf("tenant" to "b"))
      assertThat(withContext(Dispatchers.IO + own) { scopeHere() }).isEqualTo("b")
    }
  }

  @ForkedTest
  fun aRequestFollowsItsCoroutine() = coroutine {
    val far = FarSide()
    val tickets = Tickets(far)
    repeat(2) {
      Holdfire.request(order).use {
        delay(1)
        withContext(Dispatchers.Default) { assertThat(tickets.tailCall(order)).isEqualTo("#1") }
      }
    }
    assertThat(tickets.tailCall(order)).isEqualTo("#2")
  }

  @ForkedTest
  fun theCallFollowsItsBodyAndNoOtherCoroutine() = coroutine {
    val ids = mutableListOf<Any>()
    val neighbour = async { Invocation.current().id() }
    write(order) {
      ids += Invocation.current().id()
      yield()
      ids += Invocation.current().id()
      ids += withContext(Dispatchers.IO) { Invocation.current().id() }
    }

    assertThat(ids).hasSize(3).containsOnly(ids[0])
    assertThat(ids).doesNotContain(neighbour.await(), Invocation.current().id())
  }

  @ForkedTest
  fun aWriteThatWasTurnedAwayOnAnotherDispatcherIsNotHeld() = coroutine {
    Executors.newSingleThreadExecutor().asCoroutineDispatcher().use { own ->
      for (dispatcher in listOf(Dispatchers.IO, Dispatchers.Default, own)) {
        val isHeld = isHeldAfter {
          withTimeout(60_000) {
            async(dispatcher) { delay(1) }.await()
            withContext(dispatcher) { post(429) }
          }
        }
        assertThat(isHeld).describedAs("$dispatcher").isFalse()
      }
    }
  }

  @ForkedTest
  fun whatAWriteDoesOrLeavesBehindInOtherCoroutinesIsATrace() = coroutine {
    val signal = CompletableDeferred<Unit>()
    launch(start = UNDISPATCHED) { signal.await() }
    val traces: Map<String, suspend () -> Unit> =
      mapOf(
        "a write" to { withContext(Dispatchers.IO) { post(200) } },
        "a coroutine" to { background.launch { awaitCancellation() } },
        "a message" to { Channel<String>(1).send(order) },
        "a signal" to { signal.complete(Unit) },
        "a task" to { Dispatchers.IO.asExecutor().execute {} },
      )
    for ((what, leave) in traces) {
      assertThat(isHeldAfter { leave().also { post(429) } }).describedAs(what).isTrue()
    }
  }

  @ForkedTest
  fun releasingAMutexIsNoTrace() = coroutine {
    val mutex = Mutex(locked = true)
    launch(start = UNDISPATCHED) { mutex.lock() }

    assertThat(isHeldAfter { mutex.unlock().also { post(429) } }).isFalse()
  }
}
