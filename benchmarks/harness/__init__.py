"""Timers, throwaway sites and their clients."""
