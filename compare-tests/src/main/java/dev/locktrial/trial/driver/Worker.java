package dev.locktrial.trial.driver;

import dev.locktrial.testkit.Route;
import dev.locktrial.trial.history.Event;
import dev.locktrial.trial.worker.Instruction;
import java.util.Optional;

/** A worker process while it serves one cell, with its own route to the servers. */
public final class Worker {
  private final String name;
  private final Optional<Route> route;
  private final Optional<Route> stockRoute;
  private final EventLog events;
  final WorkerProcess process;
  private boolean alive = true;

  Worker(
      String name,
      WorkerProcess process,
      Optional<Route> route,
      Optional<Route> stockRoute,
      EventLog events) {
    this.name = name;
    this.process = process;
    this.route = route;
    this.stockRoute = stockRoute;
    this.events = events;
    process.listen(events::record);
  }

  public String name() {
    return name;
  }

  public Route route() {
    return route.orElseThrow();
  }

  /** Its own route to the stock, which it has only if the fault needs one. */
  public Route stockRoute() {
    return stockRoute.orElseThrow();
  }

  /** Has it buy, or go on after a rest. */
  public void buy() {
    process.send(new Instruction.Buy());
  }

  /** Has it begin no more purchases. */
  public void rest() {
    process.send(new Instruction.Rest());
  }

  public void arrive(String latch, int count) {
    process.send(new Instruction.Arrive(latch, count));
  }

  public void awaitLatch(String latch, int count) {
    process.send(new Instruction.Await(latch, count));
  }

  public void pause() {
    process.child.pause();
  }

  public void resume() {
    process.child.resume();
  }

  /** Sends SIGKILL and records it. */
  public void kill() {
    // The death needs a time at which the worker was still alive. A time read after the
    // kill could fall inside the successor's hold, since a store may free the lock at
    // once. The time read before the kill could precede the worker's last event, so the
    // later of those two is used.
    long before = System.nanoTime();
    alive = false;
    process.kill();
    events.record(new Event.Killed(Math.max(before, events.lastEventTime(name)), name));
  }

  /** Notes that it has left, and that its process may go on to other work. */
  void retire() {
    alive = false;
  }

  boolean isAlive() {
    return alive;
  }

  boolean has(Class<? extends Event> kind) {
    return events.latest(name, kind).isPresent();
  }

  void closeRoutes() {
    route.ifPresent(Route::close);
    stockRoute.ifPresent(Route::close);
  }
}
