package io.millpond.stress.rig;

/** The ways in which a pool can break its word. Every check reports in these terms. */
public enum Fault {
    /** Two holders had one resource, or a hook ran on a resource that was on loan. */
    TWO_HOLDERS,
    /** Two calls ended one loan, a call ended someone else's loan, or none ended its own. */
    WRONG_ENDING,
    /** A resource was lent without its reset, or reset twice for one loan. */
    WRONG_RESET,
    /** A resource or a place in the pool can no longer be had, or was never destroyed. */
    LOST,
    /** A resource was destroyed twice, under its holder, or for no reason. */
    WRONG_DESTROY,
    /** More resources existed than the maximum allows. */
    OVER_MAXIMUM,
    /** A waiter was left waiting beside a free resource or a free place. */
    SLEPT,
    /** A newcomer went ahead of a waiter who was owed the resource. */
    OVERTOOK,
    /** A caller was refused without cause, or answered too late. */
    WRONG_REFUSAL,
    /** A resource was lent after it was ruled out, or while the pool was suspended or closed. */
    FORBIDDEN_LOAN,
    /** A reply did not match its request, or a connection carried state from an earlier loan. */
    WRONG_REPLY,
    /** The statistics disagree with what happened. */
    WRONG_COUNT,
    /** The heap, the threads or the file descriptors kept growing. */
    GROWTH,
    /** A call threw something that it may not, or the housekeeper failed. */
    CRASH
}
